"""What each command does with its arguments. Each returns the exit code."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace

from recipelint.cli.output import append, check_writable, write_atomically
from recipelint.cli.terminal import Terminal, complain, progress_bar
from recipelint.engine.context import Options
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Report, Severity
from recipelint.model.listing import Listing
from recipelint.model.places import InputError
from recipelint.model.spelling import did_you_mean
from recipelint.reports.lines import Span, counted, plain


def _reading_options(args: Namespace) -> Options:
    return Options(
        paths=tuple(args.paths),
        variant=args.variant,
        spec=args.spec,
        rules=tuple(args.rules),
        spack_repos=tuple(args.spack_repo),
        jobs=args.jobs,
        base=args.base,
        config=args.config,
    )


def run_as_asked(args: Namespace) -> tuple[Options, Report]:
    from recipelint.engine.run import run_check

    options = replace(
        _reading_options(args),
        built=tuple(args.built),
        prefixes=tuple(args.prefix),
        logs=tuple(args.log),
        source=args.source,
        changed=args.changed,
        baseline="" if args.write_baseline else args.baseline,
        select=tuple(args.select),
        ignore=tuple(args.ignore),
        fail_on=args.fail_on and Severity(args.fail_on),
        strict=args.strict,
        show_notes=args.show_notes,
    )
    options, report = run_check(options, progress_bar)
    # What fails a run is never hidden.
    show_notes = options.show_notes or options.fail_on is Severity.NOTE
    return replace(options, show_notes=show_notes), report


def check(args: Namespace) -> int:
    if args.write_baseline and (args.base or args.changed):
        raise InputError("--write-baseline", "needs a whole run, without --base or --changed")
    check_writable(args.output, args.write_baseline)
    options, report = run_as_asked(args)
    if args.write_baseline:
        report = _write_baseline(report, args.write_baseline)
    emit(report, options, args.format, args.output)
    return exit_code(report, options)


def exit_code(report: Report, options: Options) -> int:
    return report.exit_code(options.fail_on or Severity.ERROR, options.strict)


def _write_baseline(report: Report, path: str) -> Report:
    """Returns what is left to report."""
    from recipelint.engine.known import without_baseline
    from recipelint.model.known import known_in
    from recipelint.reports.baseline import render_baseline

    if report.errors:
        note = f"Left {path} as it was, since a baseline of part of the input would lose entries."
    else:
        write_atomically(path, render_baseline(report, path))
        note = f"Wrote {counted(len(report.findings), 'finding')} to {path}."
        report = without_baseline(report, known_in(report))
    Terminal(sys.stderr).show([(Span(note),)])
    return report


def emit(report: Report, options: Options, form: str, output: str | None) -> None:
    if form != "github" or output:
        complain(report.errors)
    if form == "text":
        from recipelint.reports.text import report_lines

        terminal = Terminal(sys.stdout)
        in_full = options.show_notes or options.strict
        lines = report_lines(
            report, options.show_notes, in_full, None if output else terminal.width
        )
        if output:
            write_atomically(output, plain(lines))
        else:
            terminal.show(lines)
    else:
        _deliver(_for_machines(report, options, form), output)
    if form == "github" and (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        from recipelint.reports.markdown import render_summary

        append(path, render_summary(report, _flag_diff(options), options.show_notes))


def _for_machines(report: Report, options: Options, form: str) -> str:
    if form == "github":
        from recipelint.reports.github import render_github

        return render_github(report, options.show_notes, options.strict)
    if form == "sarif":
        from recipelint.reports.sarif import render_sarif

        return render_sarif(report, options.show_notes)
    from recipelint.reports.json import render_json

    return render_json(report, options.show_notes)


def _flag_diff(options: Options) -> Listing | None:
    from recipelint.engine.flags import run_flags

    if not options.base:
        return None
    return run_flags(replace(options, built=(), logs=(), source=None))


def _deliver(text: str, output: str | None) -> None:
    if output:
        write_atomically(output, text)
    else:
        Terminal(sys.stdout).write(text)


def flags(args: Namespace) -> int:
    from recipelint.engine.flags import run_flags

    check_writable(args.output)
    listing = run_flags(_reading_options(args), progress_bar)
    complain(listing.errors)
    if args.format == "json":
        from recipelint.reports.json import render_listing_json

        _deliver(render_listing_json(listing), args.output)
    else:
        from recipelint.reports.flags_text import listing_lines

        terminal = Terminal(sys.stdout)
        if args.output:
            write_atomically(args.output, plain(listing_lines(listing)))
        else:
            terminal.show(listing_lines(listing, terminal.width))
    return Report(errors=listing.errors).exit_code()


def explain(args: Namespace) -> int:
    from recipelint.knowledge.pages import read_page
    from recipelint.reports.rule_list import rule_lines

    pages, terminal = Knowledge().pages, Terminal(sys.stdout)
    if args.rule is None:
        terminal.show(rule_lines([read_page(path) for path in pages.values()], terminal.width))
    elif args.rule in pages:
        terminal.show_markdown(read_page(pages[args.rule]).text)
    else:
        hint = did_you_mean(args.rule, pages) or "; `recipelint explain` lists them"
        raise InputError(args.rule, f"no such rule{hint}")
    return 0


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "check": check,
    "flags": flags,
    "explain": explain,
}
