import click

from auditor.cli.options import TASK_HELP, format_option, here, now_option, print_answer, unconfined_option
from auditor.cli.progress import shown_progress
from auditor.commands.finish import finish
from auditor.render.command_results import render_finished


@click.command("finish", epilog=TASK_HELP)
@click.argument("tasks", nargs=-1, metavar="[TASK]...")
@click.option("--spec", metavar="SPEC", help="The spec of each TASK. With no TASK, finish every unclosed claim in it.")
@click.option("--all", "every", is_flag=True, help="Finish every claim that lacks a closure or its proof.")
@click.option("--skip", metavar="REASON", help="Log each TASK as not done, and clear its box.")
@click.option("--base", metavar="REF", help="Prove against the merge base with REF, not with the default branch.")
@click.option("--code", multiple=True, metavar="PATH[::NAME]", help="Point at the code of one TASK. May be repeated.")
@click.option("--vouch", metavar="TEXT", help="Give your word for a manual step or for older work. Reports list it.")
@unconfined_option
@format_option()
@now_option
def command(
    tasks: tuple[str, ...],
    spec: str | None,
    every: bool,
    skip: str | None,
    base: str | None,
    code: tuple[str, ...],
    vouch: str | None,
    unconfined: bool,
    format_name: str,
    now: int | None,
) -> int:
    """Run the required checks, then close and tick the tasks.

    Each check runs once for all the tasks, and each task stands alone. With `prove` on in the config, a task
    that the change contradicts is refused. Exits 1 if any stays unclosed.
    """
    with shown_progress() as progress:
        finished = finish(
            *tasks,
            spec=spec,
            all=every,
            skip=skip,
            base=base,
            code=code,
            vouch=vouch,
            unconfined=unconfined,
            now=now,
            progress=progress,
        )
    print_answer(finished, format_name, lambda: render_finished(finished, *here()))
    return int(not finished.ok)
