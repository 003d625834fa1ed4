"""Telling from a set's name whether it says what its genes do."""

import re

FUNCTION, LOCATION, PLACEHOLDER = "function", "location", "placeholder"

_DECORATION = re.compile(r"^go(bp|cc|mf)?_|^[cfp]:|go:\d+|%.*| \([^()]*\)$")
# GO files its unstudied genes under its three roots, and most proteins bind some protein.
_PLACEHOLDER = re.compile(
    r"(biological process|molecular function|cellular component|(protein )?binding|other|none|na"
    r"|all|not (yet )?(annotated|assigned)|no (annotation|data|function)|hypothetical( protein)?)"
    r"|.*\b(unknown|unannotated|unassigned|unclassified|uncharacteri[sz]ed)\b.*"
)
_ROOT_IDS = ("GO:0008150", "GO:0003674", "GO:0005575", "GO:0005515")
# Screens have placed most unstudied proteins in a compartment. A named complex says much more.
_LOCATION = re.compile(
    r"((intracellular|(non )?membrane bounded|cytoplasmic|nuclear|mitochondrial|plasma|vacuolar"
    r"|organelle|fungal type|cellular|integral component of|inner|outer) )*"
    r"(organelle|cytoplasm|cytosol|nucleus|nucleoplasm|nucleolus|membrane|envelope|matrix|lumen"
    r"|mitochondrion|endoplasmic reticulum|golgi( apparatus)?|vacuole|lysosome|endosome|vesicle"
    r"|peroxisome|chloroplast|plastid|lipid droplet|cytoskeleton|chromosome|bud( neck| tip)?"
    r"|cell( wall| cortex| periphery| surface)?|extracellular (region|space|exosome)"
    r"|site of polarized growth|external encapsulating structure|anatomical (entity|structure)"
    r"|protein containing complex)"
    r"( membrane| lumen)?"
)


def kind_of(name: str) -> str:
    """
    >>> [kind_of(name) for name in ("GOCC_NUCLEUS", "nuclear transport", "biological_process")]
    ['location', 'function', 'placeholder']
    """
    words = " ".join(re.findall(r"[^\W_]+", _DECORATION.sub("", name.casefold())))
    if name in _ROOT_IDS or _PLACEHOLDER.fullmatch(words):
        return PLACEHOLDER
    return LOCATION if _LOCATION.fullmatch(words) else FUNCTION
