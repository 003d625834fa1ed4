from clustagree_core.interpret.subtypes.markers import has_markers
from clustagree_core.present.conditions import conditions_sentence
from pages.shared.header import Header
from pages.shared.navigation import enter_page
from pages.shared.steps import analysis_so_far, require_analysis, require_preparable, require_study
from pages.views.cluster_overview import show_clusters
from pages.views.conditions import show_conditions
from pages.views.pictures import show_pictures
from pages.views.robust_clusters import show_robust_clusters
from pages.views.subtypes import place_new_samples, show_markers

enter_page()
header = Header("Clusters")
study = require_preparable()
result = analysis_so_far(study)
extras = {}
if result and conditions_sentence(result):
    extras["Conditions"] = show_conditions
if result and has_markers(result):
    extras |= {"Markers": show_markers, "New samples": place_new_samples}
view = header.choose_view("clusters", ["Overview", "Pictures", "Robust clusters", *extras])

if view == "Pictures":
    require_study()
else:
    study, analysis = require_analysis()
if study.settings.items == "genes":
    header.lead_to("function", "See what they do")
else:
    header.lead_to("export", "Export the results")

with header.view_area():
    if view == "Pictures":
        show_pictures(study, result)
    elif view == "Overview":
        show_clusters(study, analysis)
    elif view == "Robust clusters":
        show_robust_clusters(study, analysis)
    else:
        extras[view](analysis)
