"""The commands and their options."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Exit, Option, Typer, echo

app = Typer(add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})


def _text_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError) as error:
        raise BadParameter(f"{name!r} is not an encoding; try utf-8, cp1252, shift_jis or utf-16") from error
    return name


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        echo(f"spacy-defx {version('spacy-defx')}")
        raise Exit


Paths = Annotated[list[str], Argument(metavar="PATH", help="Documents, folders of documents, or .jsonl corpora.")]
Labelled = Annotated[list[str], Argument(metavar="PATH", help="Labelled files or folders: brat, Symlink or .jsonl.")]
Lang = Annotated[Literal["en", "ja"] | None, Option(help="By default a record's own, or the text's script decides.")]
Model = Annotated[str | None, Option(metavar="NAME_OR_DIR", help="A trained pipeline in place of the bundled one.")]
Root = Annotated[Path | None, Option(exists=True, file_okay=False, help="The folder that includes may not leave.")]
Encoding = Annotated[str, Option(metavar="NAME", callback=_text_encoding, help="The encoding of the input files.")]
Gpu = Annotated[bool, Option("--gpu", help="Run the model on a GPU.")]


@app.callback()
def _defx(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find what the math symbols in a paper mean, and its nested technical terms."""


@app.command()
def extract(
    paths: Paths,
    format: Annotated[
        Literal["table", "jsonl", "csv", "latex", "brat", "html"] | None,
        Option("--format", "-f", help="By default what the output's extension says, else jsonl; table for stdout."),
    ] = None,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="PATH", help="One file, or a folder/ for a run that can resume.")
    ] = None,
    only: Annotated[Literal["symbols", "terms"] | None, Option(help="Run one of the two components.")] = None,
    lang: Lang = None,
    model: Model = None,
    root: Root = None,
    encoding: Encoding = "utf-8",
    gpu: Gpu = False,
    workers: Annotated[int | None, Option(min=1, metavar="N", help="How many cores to use. By default all.")] = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Run on the Ray cluster at HOST:PORT, or auto.")] = None,
) -> int:
    """List symbols with their definitions and units, and terms."""
    from . import commands

    options = commands.Options(model, only, lang, encoding, gpu)
    return commands.extract(paths, root, options, format=format, output=output, workers=workers, ray=ray)


@app.command()
def check(
    paths: Paths,
    lang: Lang = None,
    model: Model = None,
    root: Root = None,
    encoding: Encoding = "utf-8",
    gpu: Gpu = False,
) -> int:
    """List undefined, late and conflicting symbol definitions."""
    from . import commands

    return commands.check(paths, root, commands.Options(model, "symbols", lang, encoding, gpu))


@app.command()
def convert(
    paths: Labelled,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.spacy", help="The file to write.")],
    lang: Lang = None,
    encoding: Encoding = "utf-8",
) -> int:
    """Turn labelled text into a file for `spacy train`."""
    from . import commands

    return commands.convert(paths, output, lang, encoding)


@app.command()
def train(
    paths: Labelled,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="A new folder for the trained pipeline.")],
    lang: Annotated[Literal["en", "ja"], Option(help="The pipeline's tokenizer.")] = "en",
    encoding: Encoding = "utf-8",
    epochs: Annotated[int, Option(min=1, metavar="N", help="Passes over the labelled text.")] = 5,
) -> int:
    """Go on training from the bundled weights, on your own labels."""
    from . import commands

    return commands.train(paths, output, lang, encoding, epochs)
