import pytest


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """Makes a folder with a tiny, random encoder of a given architecture."""
    from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast, set_seed

    from spacy_defx.models import bundle

    folders = {}

    def make(architecture="bert", **settings):
        if architecture not in folders:
            folder = folders[architecture] = tmp_path_factory.mktemp(architecture)
            tokenizer = PreTrainedTokenizerFast(
                tokenizer_file=str(bundle.FOLDER / "tokenizer.json"),
                model_max_length=512,
                **bundle.settings("encoder")["special_tokens"],
            )
            sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
            sizes["attention_probs_dropout_prob"] = 0.0
            config = AutoConfig.for_model(architecture, vocab_size=len(tokenizer), **sizes, **settings)
            set_seed(0)
            AutoModel.from_config(config).save_pretrained(folder)
            tokenizer.save_pretrained(folder)
        return str(folders[architecture])

    return make


@pytest.fixture(scope="session")
def bundled():
    """Makes a new pipeline with both bundled components."""
    import spacy

    def make(lang="en", **config):
        nlp = spacy.blank(lang)
        nlp.add_pipe("symbol_definer", config=config)
        nlp.add_pipe("nested_terms", config=config)
        return nlp

    return make
