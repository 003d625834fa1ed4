"""AnnData, as an object or an `.h5ad` file. Its observations are our samples."""

import io
from typing import Any

import numpy as np
import pandas as pd

from clustagree_core._support.wording import listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.grids.source import Source
from clustagree_core.read.names import made_unique
from clustagree_core.read.table import Layout, Table

HDF5_MAGIC = b"\x89HDF\r\n\x1a\n"
EXPRESSION, EMBEDDING = "AnnData", "an AnnData embedding"
MAX_VALUES = 200_000_000


def is_anndata(data: object) -> bool:
    return all(hasattr(type(data), part) for part in ("obs", "var", "obsm", "layers"))


def implied_settings(table: Table) -> dict[str, Any]:
    """As in scanpy, observations are clustered, and an embedding is used as it is."""
    if table.format == EMBEDDING:
        return {"items": "samples", "scale": "log", "standardize": False}
    return {"items": "samples"} if table.format == EXPRESSION else {}


def read_h5ad(source: Source, layout: Layout) -> Table:
    try:
        import anndata
        import h5py
    except ImportError:
        raise InputError(
            f"{source.name} is an HDF5 file. To read AnnData, run: pip install anndata"
        ) from None
    try:
        with h5py.File(io.BytesIO(source.data)) as file:
            found = anndata.io.read_elem(file)
    except Exception as error:  # the two libraries raise a dozen kinds
        raise InputError(f"{source.name} cannot be read as AnnData ({error}).") from error
    if not is_anndata(found):
        raise InputError(f"{source.name} is HDF5, but not AnnData. Save it with `write_h5ad`.")
    return table_from_anndata(found, layout, source.name)


def table_from_anndata(adata: Any, layout: Layout, name: str = "the AnnData") -> Table:
    """`layout.sheet` picks the matrix: `X`, `layers/NAME` or `obsm/NAME`."""
    if layout.transpose or layout.columns or layout.id_column:
        raise InputError("AnnData names its own genes and samples. Subset it, or choose `items`.")
    matrices = {} if adata.X is None else {"X": adata.X}
    for group in ("layers", "obsm"):
        matrices |= {f"{group}/{key}": m for key, m in getattr(adata, group).items() if key}
    chosen = layout.sheet or "X"
    if chosen not in matrices:
        raise InputError(f"{name} has no {quoted(chosen)}. It has {listed(matrices, most=12)}.")
    values = _dense(matrices[chosen], f"{quoted(chosen)} of {name}").T
    embedding = chosen.startswith("obsm/")
    numbered = (f"{chosen.removeprefix('obsm/')} {at + 1}" for at in range(len(values)))
    return Table(
        name=name,
        id_column="id",
        ids=tuple(numbered if embedding else map(str, adata.var_names)),
        columns=tuple(made_unique(list(map(str, adata.obs_names)))),
        values=values,
        row_annotations=pd.DataFrame() if embedding else _as_text(adata.var),
        column_annotations=_as_text(adata.obs),
        notes=(f"Took the values from {quoted(chosen)}.",),
        format=EMBEDDING if embedding else EXPRESSION,
        sheets=tuple(matrices),
        sheet=chosen,
    )


def _dense(matrix: Any, name: str) -> Any:
    if len(matrix.shape) != 2 or not 0 < matrix.shape[0] * matrix.shape[1] <= MAX_VALUES:
        raise InputError(
            f"{name} has the shape {matrix.shape}, where a matrix of up to {MAX_VALUES:,} values "
            "is needed. Cluster an embedding (--obsm X_pca), or keep fewer genes."
        )
    matrix = matrix.to_memory() if hasattr(matrix, "to_memory") else matrix
    values = np.array(matrix.toarray() if hasattr(matrix, "toarray") else matrix, np.float64)
    return np.where(np.isinf(values), np.nan, values)


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    text = frame.convert_dtypes().astype("string").fillna("").astype("str")
    return text.reset_index(drop=True).rename(columns=str)
