"""Gromov-Wasserstein couplings."""

from typing import Unpack

from ._handle import Handle
from ._networks import names_of
from ._options import GromovWassersteinOptions
from ._results import Coupling
from ._views import MatrixLike, view


def gromov_wasserstein(
    A: MatrixLike, B: MatrixLike, **options: Unpack[GromovWassersteinOptions]
) -> Coupling:
    """The coupling T of weighted nodes with the least Σ (A_ik - B_jl)² T_ij T_kl, from many starts.

    A is n×n and B is m×m, dense or sparse. With `metric`, their rows are points. `linear` and
    `alpha` give the fused loss, `mass` the partial one, and `epsilon` smooths the coupling.

    With NetworkX graphs, `fixed` names their nodes, `start` and the weights may be dictionaries,
    and the result follows the order of the nodes.
    """
    names = names_of(A, B)
    with Handle(names.numbered(options) if names else options, borrows=True) as handle:
        handle.call("set_affinities", view(A, "A"), view(B, "B"))
        return Coupling(**handle.run("gromov_wasserstein"))
