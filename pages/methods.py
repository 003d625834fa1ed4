from pages.shared.header import Header
from pages.shared.navigation import enter_page
from pages.shared.steps import require_study
from pages.views.choose_k import show_choose_k
from pages.views.method_choice import show_method_choice

VIEWS = {"Choose methods": show_method_choice, "Choose K": show_choose_k}

enter_page()
header = Header("Methods")
study = require_study()
view = header.choose_view("methods", VIEWS)
header.lead_to("run", "Go on to the run")
with header.view_area():
    VIEWS[view](study)
