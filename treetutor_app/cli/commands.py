"""Starting the app, and the commands that work without it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from treetutor.data.encoded import encode
from treetutor.data.errors import AmbiguousTableError, Caution, TableError
from treetutor.data.limits import MAX_FILE_BYTES, MEGABYTE
from treetutor.data.reader import read_second_file, read_table
from treetutor.data.table import Table
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.estimators.unused import refuse_unused, unused_by_tree
from treetutor.export.formats import ENSEMBLE_FORMATS, FORMATS, export
from treetutor.export.model import AnyModel, EnsembleModel, Model
from treetutor.export.predictions import predictions_csv, predictions_for, score_predictions, unseen_notes
from treetutor.growing.replay import Replay
from treetutor.pruning.learning import learn
from treetutor.text.messages import Message, all_named, named, quoted, sentences, tr
from treetutor_app.cli import reports
from treetutor_app.cli.console import print_notes, write_output
from treetutor_app.cli.ensemble_options import EnsembleOptions
from treetutor_app.cli.options import Out, ReadingOptions, TreeOptions, flag, with_shared_options
from treetutor_app.cli.progress import progress_bar
from treetutor_app.locations import LESSONS_VARIABLE, MEMORY_VARIABLE

# Plain help, since Rich would read square brackets as markup.
app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)

File = Annotated[Path, Argument(help="A table: CSV, TSV, a workbook, ARFF or Parquet.")]
Member = Annotated[int | None, Option(min=0, help="One tree of an ensemble, numbered from 0.")]
Lessons = Annotated[
    Path | None,
    Option(exists=True, file_okay=False, envvar=LESSONS_VARIABLE, help="A folder of your own lessons."),
]
_MOST_MEGABYTES = MAX_FILE_BYTES // MEGABYTE
# Spelt out, since importing the exercises would slow every command's start.
_TOPIC_NAMES = (
    "entropy, gain, gain-ratio, gini, threshold, variance, id3, classify, reduced-error, pessimistic, "
    "cost-complexity, bootstrap, adaboost, gradient-boosting, newton-boosting"
)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    host: Annotated[str, Option(help="The address to listen on.")] = "localhost",
    port: Annotated[
        int | None, Option(min=1, max=65_535, help="Default: 8501, or the next free one.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open a browser.")] = False,
    max_upload_mb: Annotated[
        int, Option(min=1, max=_MOST_MEGABYTES, help="The largest upload.")
    ] = _MOST_MEGABYTES,
    memory_mb: Annotated[
        int | None,
        Option(
            min=1, envvar=MEMORY_VARIABLE, help="The memory budget. Default: three quarters of all there is."
        ),
    ] = None,
    lessons: Lessons = None,
) -> None:
    """Watch decision trees being learned. Without a command, start the app."""
    if context.invoked_subcommand is None:
        from treetutor_app.cli.launch import serve

        serve(host, port, not no_browser, max_upload_mb, lessons, memory_mb)


@app.command()
@with_shared_options
def inspect(file: File, reading: ReadingOptions) -> None:
    """Show how a file is read: its columns, and each decision."""
    write_output(reports.description(_read(file, reading)))


@app.command()
@with_shared_options
def grow(
    file: File,
    reading: ReadingOptions,
    learning: TreeOptions,
    ensembling: EnsembleOptions,
    format: Annotated[str, Option(metavar="|".join(FORMATS), help="What to write.")] = "text",
    out: Out = None,
    score_folds: Annotated[
        int | None, Option(min=0, help="Cross-validate with this many folds. Default: 10 for a small table.")
    ] = None,
    member: Member = None,
) -> None:
    """Learn a tree or an ensemble, and print it."""
    if format not in FORMATS:
        raise typer.BadParameter(f"choose from {', '.join(FORMATS)}.", param_hint="--format")
    if score_folds == 1:
        raise typer.BadParameter("cross-validation needs at least 2 folds.", param_hint="--score-folds")
    _refuse_overwrite(out, file)
    if member is None and format not in ENSEMBLE_FORMATS and ensembling.for_engine(learning):
        raise ValueError(
            tr("The format `{format}` shows a single tree. Choose one with `--member`.", format=format)
        )
    model = _learn(file, reading, learning, ensembling)
    write_output(export(model if member is None else _one_tree(model, member), format), out)
    if score_folds != 0 and isinstance(model, Model):
        print_notes(reports.training_scores(model.training, score_folds))
    elif score_folds != 0 and isinstance(model, EnsembleModel):
        print_notes(reports.ensemble_scores(model.ensemble, score_folds, ensembling.threads))


@app.command()
@with_shared_options
def explain(
    file: File,
    reading: ReadingOptions,
    learning: TreeOptions,
    ensembling: EnsembleOptions,
    node: Annotated[int, Option(help="The node's number, as grow prints it in square brackets.")] = 0,
    member: Member = None,
    out: Out = None,
) -> None:
    """Print the calculation at one node."""
    from treetutor.explain.growing.full_working import working_text
    from treetutor.explain.newton.node_text import node_text
    from treetutor.explain.newton.nodes import NewtonWorking
    from treetutor.explain.working import work_out
    from treetutor.export.documents.labels import printable

    _refuse_overwrite(out, file)
    learned = _one_tree(_learn(file, reading, learning, ensembling), member).training
    working = work_out(Replay(learned.table, learned.settings, learned.tree), node)
    is_newton = working.replay.choices.is_newton
    text = (
        printable(node_text(NewtonWorking(working.replay, node)).text) if is_newton else working_text(working)
    )
    write_output(text.rstrip("\n") + "\n", out)


@app.command()
@with_shared_options
def show(
    file: Annotated[Path, Argument(help="A table to learn from, or a saved model.")],
    out: Annotated[Path, Option(metavar="FILE", help="The web page to write, such as tree.html.")],
    reading: ReadingOptions,
    learning: TreeOptions,
    ensembling: EnsembleOptions,
    show_pruning: Annotated[bool, Option("--show-pruning", help="Show the pruning of the tree.")] = False,
    row: Annotated[
        int | None, Option(min=0, help="Show how this row, numbered from 0, is predicted.")
    ] = None,
    member: Member = None,
    without_rows: Annotated[bool, Option("--without-rows", help="Keep the rows out of the page.")] = False,
) -> None:
    """Write the player as one web page that steps offline. The page holds the rows that it draws."""
    from treetutor.export.stories import model_page

    _refuse_overwrite(out, file)
    model = (_open_model if _is_json(file) else _learn)(file, reading, learning, ensembling)
    write_output(model_page(model, show_pruning, row, member, not without_rows), out)
    if not without_rows and not _is_json(file):
        print_notes(tr("The page holds values from the rows of the table. `--without-rows` leaves them out."))


@app.command()
@with_shared_options
def predict(
    model: Annotated[Path, Argument(help="A saved model, or a table to learn from.")],
    file: File,
    reading: ReadingOptions,
    learning: TreeOptions,
    ensembling: EnsembleOptions,
    out: Out = None,
) -> None:
    """Write FILE as CSV with predictions and probabilities, and score them if it has the target."""
    _refuse_overwrite(out, model, file)
    learned = (_open_model if _is_json(model) else _learn)(model, reading, learning, ensembling)
    schema, target = learned.predictor.schema, learned.predictor.schema.target
    with _offering_choices(reading):
        second = read_second_file(file, learned.columns_to_read, target, file.name, reading.options)
    frame = second.frame
    predictions = predictions_for(learned.predictor, frame)
    write_output(predictions_csv(frame, predictions).decode(), out)
    cautions = (note for note in second.notes if isinstance(note, Caution))
    print_notes(*(tr("Note on {file}: {note}", file=quoted(file.name), note=note) for note in cautions))
    print_notes(*(tr("Note: {note}", note=note) for note in unseen_notes(schema, frame)))
    if marks := score_predictions(schema, frame, predictions):
        print_notes(reports.file_scores(schema, file.name, marks.score))


@app.command()
@with_shared_options
def worksheet(
    topic: Annotated[
        list[str], Option(help=f"One of {_TOPIC_NAMES}. To mix several, put commas between them.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")],
    reading: ReadingOptions,
    file: Annotated[Path | None, Argument(help="Your own table. Default: a generated one.")] = None,
    seed: Annotated[
        int | None, Option(min=0, help="To make an earlier sheet or set again. Default: a fresh secret one.")
    ] = None,
    variants: Annotated[int | None, Option(min=1, help="Make this many different sheets.")] = None,
    latex: Annotated[bool, Option("--latex", help="Write each sheet and key as LaTeX too.")] = False,
    half: Annotated[
        bool | None, Option(help="Whether AdaBoost's α has the factor ½. Default in a set: yes.")
    ] = None,
) -> None:
    """Write exercises as a printable sheet, a worked key and their tables."""
    from treetutor.teaching import exercises, worksheets

    topics = [name for given in topic for name in given.replace(",", " ").split()]
    if not topics or set(topics) - set(exercises.TOPICS):
        raise typer.BadParameter(f"choose from {', '.join(exercises.TOPICS)}.", param_hint="--topic")
    if file is None and reading != ReadingOptions():
        raise ValueError(
            tr("You gave options for reading a table, but no table. Name its file after `worksheet`.")
        )
    table = None if file is None else _read(file, reading)
    seed = worksheets.secret_seed() if seed is None else seed
    if variants is None:
        work = (
            worksheets.mixed_variants(topics, seed, 1, table, half=half is not False)[0]
            if topics[1:]
            else exercises.make_exercise(topics[0], seed, table, half=half)
        )
        files = worksheets.worksheet_files(work, latex)
        written = Message("“{folder}” now has {files}.", files=all_named(files, len(files)))
    else:
        sheets = worksheets.mixed_variants(topics, seed, variants, table, half=half is not False)
        files = worksheets.class_files(sheets, seed, latex)
        written = Message(
            "“{folder}” now has the sheets in `students`, the keys and `answers.csv` in `keys`, and "
            "`secret-seed.txt`."
        )
    worksheets.write_folder(files, out)
    print_notes(*(reports.notes(table) if table else ()))
    print_notes(
        written.tr(folder=str(out)),
        tr(
            "The seed is {seed}. Keep it secret from students, because it also makes the key.", seed=str(seed)
        ),
    )


@app.command()
def course(
    out: Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")],
    lessons: Lessons = None,
    lecture: Annotated[
        Path | None, Option(metavar="FILE", help="Save this list from the Lecture page, and not the lessons.")
    ] = None,
) -> None:
    """Write the lessons, or a lecture, as static pages for any web site."""
    from treetutor_app.cli.website import save_website

    save_website(out, lessons, lecture)


@app.command()
@with_shared_options
def grade(
    homework: Annotated[
        Path, Argument(metavar="SET", help="The set's folder, its zip file, or its keys/marking.json.")
    ],
    responses: Annotated[Path, Argument(help="A table with Variant and a column for each question.")],
    out: Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")],
    encoding: Annotated[str | None, Option(help="Such as utf-8, cp949, cp932, gb18030 or big5.")] = None,
    sheet: Annotated[str | None, Option(help="The name of a workbook's sheet.")] = None,
) -> None:
    """Mark the responses to a homework set, and write marks and feedback."""
    from treetutor.export.documents.labels import printable
    from treetutor.teaching import grading, worksheets

    reading = ReadingOptions(encoding=encoding, sheet=sheet)
    with _offering_choices(reading):
        graded = grading.grade(homework, responses, reading.options)
    worksheets.write_folder(grading.grading_files(graded), out)
    written = Message("“{folder}” now has `marks.csv`, `report.html`, `slips.csv` and the `feedback` pages.")
    print_notes(*map(printable, graded.to_check), graded.summary, written.tr(folder=str(out)))


def _read(file: Path, reading: ReadingOptions) -> Table:
    with _offering_choices(reading), progress_bar(tr("Reading the table")):
        table = read_table(file, reading.target, options=reading.options)
    for column in reading.options.columns:
        if column.name not in table.frame:
            raise TableError(
                tr(
                    "There is no column {column}. The columns are {columns}.",
                    column=named(column.name),
                    columns=all_named(table.frame.columns, 13),
                )
            )
    return table


def _learn(
    file: Path, reading: ReadingOptions, learning: TreeOptions, ensembling: EnsembleOptions
) -> AnyModel:
    settings = ensembling.for_engine(learning) or learning.for_engine()
    if learning.split_column is not None:
        reading = replace(reading, ignore=[*(reading.ignore or ()), learning.split_column])
    table = _read(file, reading)
    encoded = encode(table.X, table.y)
    model: AnyModel
    if isinstance(settings, tuple):
        refuse_unused(unused_by_tree(*settings, encoded.schema), *settings, spell=flag)
        with progress_bar(tr("Learning the tree")) as progress:
            learned = learn(encoded, *settings, learning.roles(table, encoded), progress=progress)
        model = Model.of(learned, table)
    else:
        refuse_unused(settings.unused(encoded.schema), settings, spell=flag)
        with progress_bar(tr("Growing the trees")) as progress:
            ensemble = fit_ensemble(encoded, settings, n_jobs=ensembling.threads, progress=progress)
        model = EnsembleModel(ensemble, table.columns)
    print_notes(*reports.notes(table))
    if isinstance(model, Model):
        print_notes(*reports.c50_notes(model.training))
    return model


def _one_tree(model: AnyModel, member: int | None) -> Model:
    if isinstance(model, EnsembleModel):
        return model.member(member or 0)
    if member is not None:
        raise ValueError(tr("`{option}` is for ensembles. Choose one with `--algorithm`.", option="--member"))
    return model


def _open_model(
    file: Path, reading: ReadingOptions, learning: TreeOptions, ensembling: EnsembleOptions
) -> AnyModel:
    from treetutor.export.model_file import open_any_model

    is_shaped = learning != TreeOptions() or ensembling != EnsembleOptions()
    if is_shaped or reading.target or reading.task or reading.use or reading.ignore:
        raise ValueError(tr("A saved model is already trained. Leave out the options that shape a tree."))
    return open_any_model(file)


def _is_json(file: Path) -> bool:
    is_named_json = file.suffix.lower() == ".json"
    if is_named_json or not file.is_file():
        return is_named_json
    with file.open("rb") as opened:
        return opened.read(100).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")


def _refuse_overwrite(out: Path | None, *inputs: Path) -> None:
    if out and out.exists() and any(file.exists() and out.samefile(file) for file in inputs):
        raise ValueError(
            tr("`--out` would overwrite “{file}”, which is being read. Choose another name.", file=str(out))
        )


@contextmanager
def _offering_choices(reading: ReadingOptions) -> Iterator[None]:
    try:
        yield
    except AmbiguousTableError as error:
        choices = (f"{label} ({reading.flags_for(options)})." for label, options in error.choices.items())
        raise TableError(sentences(str(error), *choices).text) from None
