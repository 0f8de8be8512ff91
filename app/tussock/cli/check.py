"""`tussock check`."""

import os
import shlex
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from tussock.cli import options
from tussock.errors import TussockError

EXIT_IMAGES_DIFFER = 1


def command(
    suite: Annotated[
        Path | None, typer.Argument(metavar="[SUITE.toml]", help="By default, suite.toml in this folder.")
    ] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Rewrite the references that fail or are missing.")
    ] = False,
    shaders: options.Shaders = None,
    report: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the report here, even if everything passes.")
    ] = None,
    accept: Annotated[
        Path | None,
        typer.Option(metavar="REPORT_DIR", help="Take a report's failed frames as the references."),
    ] = None,
) -> None:
    """Render a suite of cases and compare them with their reference images."""
    if accept is not None:
        _accept(accept, suite)
        return
    from tussock.capture.report import DEFAULT_REPORT, clear_report, write_report
    from tussock.capture.suite import Suite, find_suite

    tests = Suite(find_suite(suite))
    print(f"{tests.path} on {tests.references.renderer}")
    outcomes = []
    for case in tests.cases:
        outcomes.append(tests.run(case, shaders, update=update))
        print(f"{outcomes[-1].status:<10}{case.name}: {outcomes[-1].note}", flush=True)
    for outcome in tests.references.stale([case.name for case in tests.cases]):
        outcomes.append(outcome)
        print(f"{outcome.status:<10}{outcome.reference}: {outcome.note}")
    counts = Counter(outcome.status for outcome in outcomes)
    print(", ".join(f"{count} {status}" for status, count in counts.items()))

    failed, folder = any(outcome.failed for outcome in outcomes), report or Path(DEFAULT_REPORT)
    if failed or report:
        try:
            print(f"Report: {write_report(folder, outcomes, 'suite', tests.path.name)}")
        except TussockError as error:
            if report:
                raise
            # That pictures differ is the news, and so it keeps the exit code.
            print(f"No report: {error}. Choose a place for it with --report DIR.", file=sys.stderr)
        else:
            if counts["different"] or counts["missing"]:
                accept_it = shlex.join(
                    ["tussock", "check", *[str(suite)] * bool(suite), "--accept", str(folder)]
                )
                print(f"If the new frames are right: {accept_it} (or --update)")
    else:
        clear_report(folder)
    if counts["error"]:
        raise TussockError(next(outcome.note for outcome in outcomes if outcome.status == "error"))
    if failed:
        raise typer.Exit(EXIT_IMAGES_DIFFER)


def _accept(folder: Path, suite: Path | None) -> None:
    from tussock.capture.report import accept, read_manifest
    from tussock.capture.suite import find_suite

    manifest = read_manifest(folder)
    is_here = manifest.source == "pytest" or (suite is None and os.path.isfile(manifest.landmark))
    root = Path() if is_here else find_suite(suite).parent
    written = accept(folder, root)
    print("\n".join(f"Accepted {path}" for path in written) or "The report has no failed frames.")
