"""cluster."""

import click

from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile
from wekabridge.cli._idle import refuse_idle
from wekabridge.cli._next import step, unused
from wekabridge.cli._options import Reading, Showing
from wekabridge.cli._printing import tell


@shared.data_command
@click.argument("data")
@click.option(
    "--scheme", default="SimpleKMeans", help="Use this Weka clusterer, such as 'SimpleKMeans -N 3'."
)
@click.option(
    "--out", type=OutputFile(), metavar="FILE.csv", help="Write each row's cluster to this file."
)
@shared.keep
@shared.json
@shared.reading
def cluster(
    data: str, scheme: str, out: str | None, keep: tuple[str, ...], json: bool, reading: Reading
) -> None:
    """Find clusters of similar rows, and print Weka's account of them.

    No column is the class unless --target names it. The clusters are then found without it, and
    compared with it. Identifiers are left out of the clustering, and carried through to --out.
    """
    import pandas as pd

    from wekabridge import evaluation
    from wekabridge.data import origin_of
    from wekabridge.io import columns_as_typed
    from wekabridge.jvm import parse
    from wekabridge.report import check_ending, save_frame

    refuse_idle(["positive", "partitioning"], "clusters have no positive class and no folds")
    if out is None:
        refuse_idle(["keep"], "no rows are written without --out")
    else:
        check_ending(out, (".csv",))
    rows = reading.load(data, needs_class=False)
    rows = evaluation.to_cluster(rows, None if reading.target is None else rows.target)
    found = evaluation.cluster(parse(scheme, "clusterer"), rows)
    if out is not None:
        frame = pd.DataFrame({"row": range(len(rows)), "cluster": found.clusters})
        if (lines := origin_of(rows).lines) is not None:
            frame["line"] = lines
        if kept := [*filter(None, dict.fromkeys([*found.left_out, found.target, *keep]))]:
            as_typed = columns_as_typed(data, kept, origin_of(rows).stated, len(rows))
            frame = evaluation.beside(frame, as_typed)
        save_frame(frame, out)
    flags = ["--out", unused("clusters.csv")]
    then = None if out else step("To write each row's cluster", "cluster", data, flags=flags)
    Showing(json).show(found, then=then)
    if out is not None:
        tell(f"Wrote the clusters of {len(rows):,} rows to {out}")
