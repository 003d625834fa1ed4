"""The table of clustering methods. A new method is one file and one entry here."""

from clustagree_core.errors import InputError
from clustagree_core.methods.base import Method, MethodChoice
from clustagree_core.methods.clara import CLARA
from clustagree_core.methods.divisive import DIVISIVE
from clustagree_core.methods.gmm import GMM
from clustagree_core.methods.hierarchical import AVERAGE, COMPLETE, WARD
from clustagree_core.methods.kmeans import KMEANS
from clustagree_core.methods.pam import PAM
from clustagree_core.methods.som import SOM
from clustagree_core.methods.spectral import SPECTRAL

METHODS: dict[str, Method] = {
    method.name: method
    for method in (KMEANS, PAM, CLARA, SPECTRAL, DIVISIVE, SOM, WARD, AVERAGE, COMPLETE, GMM)
}


def parse_method(text: str) -> MethodChoice:
    """Read a name with optional settings, such as `spectral:neighbors=6,split=recursive`."""
    name, _, settings = text.partition(":")
    method = METHODS.get(name.strip().lower().replace("-", ""))
    if method is None:
        raise InputError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    choice = MethodChoice(method)
    for setting in filter(str.strip, settings.split(",")):
        key, _, value = setting.partition("=")
        choice = choice.with_setting(key.strip(), value.strip())
    return choice
