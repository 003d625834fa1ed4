"""The table of clustering methods. A new method is one file and one entry here."""

from clustagree_core.errors import InputError
from clustagree_core.methods.base import Method, MethodChoice
from clustagree_core.methods.clara import CLARA
from clustagree_core.methods.cmeans import CMEANS
from clustagree_core.methods.divisive import DIVISIVE
from clustagree_core.methods.gmm import GMM
from clustagree_core.methods.hierarchical import AVERAGE, COMPLETE, WARD
from clustagree_core.methods.kmeans import KMEANS
from clustagree_core.methods.leiden import LEIDEN
from clustagree_core.methods.own import PREFIX, Clusterer, OwnMethod
from clustagree_core.methods.pam import PAM
from clustagree_core.methods.som import SOM
from clustagree_core.methods.spectral import SPECTRAL

# A name with optional settings, such as `spectral:neighbors=6,split=recursive`; or the user's own.
type MethodSpec = str | Clusterer | OwnMethod

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        KMEANS,
        CMEANS,
        PAM,
        CLARA,
        SPECTRAL,
        LEIDEN,
        DIVISIVE,
        SOM,
        WARD,
        AVERAGE,
        COMPLETE,
        GMM,
    )
}


def checked_method(given: MethodSpec) -> str | OwnMethod:
    if isinstance(given, str) and given.startswith(PREFIX):
        return OwnMethod.from_text(given)
    if isinstance(given, str):
        _from_text(given)
        return given
    return given if isinstance(given, OwnMethod) else OwnMethod.of(given)


def as_text(given: MethodSpec) -> str:
    """What `parse_method` reads back, though without the code of a user's own method."""
    return given if isinstance(given, str) else repr(checked_method(given))


def parse_method(given: MethodSpec) -> MethodChoice:
    checked = checked_method(given)
    return _from_text(checked) if isinstance(checked, str) else MethodChoice(checked.method)


def _from_text(text: str) -> MethodChoice:
    name, _, settings = text.partition(":")
    method = METHODS.get(name.strip().lower().replace("-", ""))
    if method is None:
        raise InputError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    choice = MethodChoice(method)
    for setting in filter(str.strip, settings.split(",")):
        key, _, value = setting.partition("=")
        choice = choice.with_setting(key.strip(), value.strip())
    return choice
