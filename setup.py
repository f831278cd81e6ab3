from pathlib import Path

from setuptools import find_packages, setup

ARCHITECTURES = {
    "OnePassDefiner": "one_pass_definer",
    "TargetDefiner": "target_definer",
    "BoundaryTerms": "boundary_terms",
    "ConvolutionTerms": "convolution_terms",
    "BundledEncoder": "bundled_encoder",
}

setup(
    name="spacy-defx",
    version="0.1.0",
    description="Symbol definitions and nested technical terms from papers, as spaCy components",
    long_description=Path(__file__).with_name("README.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    packages=find_packages(include=["spacy_defx*"]),
    package_data={"spacy_defx": ["py.typed", "bundled/*", "writers/assets/*"]},
    python_requires=">=3.11",
    install_requires=[
        "spacy>=3.8.21,<3.9",
        "spacy-transformers>=2.0.3,<2.1",
        "thinc>=10.0",
        "torch>=2.13",
        "transformers>=5.27",
        "tokenizers>=0.23",
        "safetensors>=0.8",
        "numpy>=2.4",
        "onnx>=1.24",
        "onnxruntime>=1.32",
        "pylatexenc>=2.11,<3",
        "typer>=0.35",
        "rich>=15.0",
        "tqdm>=4.70",
        "jinja2>=3.1",
        "markupsafe>=3.0",
        "docutils>=0.23",
        "markdown-it-py>=4.4",
        "mdit-py-plugins>=0.8",
        "sudachipy>=0.7",
        "sudachidict-core",
    ],
    extras_require={
        "ray": ["ray[data]>=2.61"],
        "rebuild": ["pypi-simple>=1.8"],
        "test": ["pypi-simple>=1.8", "pytest", "playwright", "ray[data]>=2.61", "build", "ruff", "mypy"],
    },
    entry_points={
        "console_scripts": ["defx = spacy_defx.cli:main"],
        "spacy_factories": [
            "symbol_definer = spacy_defx.factories:make_symbol_definer",
            "nested_terms = spacy_defx.factories:make_nested_terms",
        ],
        "spacy_architectures": [
            f"spacy_defx.{name}.v1 = spacy_defx.factories:{function}" for name, function in ARCHITECTURES.items()
        ],
        "spacy_scorers": [
            "spacy_defx.definitions_scorer.v1 = spacy_defx.factories:definitions_scorer",
            "spacy_defx.terms_scorer.v1 = spacy_defx.factories:terms_scorer",
        ],
        "spacy_misc": ["spacy_defx.first_token.v1 = spacy_defx.factories:first_token_spans"],
        "spacy_batchers": ["spacy_defx.similar_lengths.v1 = spacy_defx.factories:similar_lengths"],
        "thinc_optimizers": ["spacy_defx.FusedAdam.v1 = spacy_defx.factories:fused_adam"],
    },
)
