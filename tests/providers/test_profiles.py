import subprocess
import sys

import msgspec
import pytest

from ctxlint.providers.bundled import DATA, read_yaml
from ctxlint.providers.catalogue import Addition, Table, additions, table
from ctxlint.providers.coefficients import Coefficients
from ctxlint.providers.model_names import normalise
from ctxlint.providers.profile import Profiles, profile_of


def with_family(variant):
    data = read_yaml("profiles.yaml")
    data["families"]["acme"] = {
        "match": "acme",
        "profile": {"cache": {"minimum": 64}, "tokenizer": {"vocabulary": "qwen"}},
        "variants": {"acme-2": variant},
    }
    return Profiles(data)


def test_a_new_family_is_data():
    profiles = with_family({"cache": {"step": 32}, "images": {"kind": "flat", "each": 7}})
    first, second = profiles.of("acme-1"), profiles.of("acme-2")
    assert (first.family, first.tokenizer.vocabulary, first.cache.step) == ("acme", "qwen", 1)
    assert (second.cache.minimum, second.cache.step, second.images.tokens(None, None)) == (64, 32, 7)


@pytest.mark.parametrize(
    ("variant", "word"),
    [
        ({"cach": {}}, "cach"),
        ({"cache": {"minimun": 1}}, "minimun"),
        ({"cache": {"kind": "marker"}}, "marker"),
        ({"tokenizer": {"vocabulary": "o200k"}}, "o200k"),
        ({"tokenizer": {"correction": "claud"}}, "claud"),
        ({"framing": {"costs": "opneai"}}, "opneai"),
        ({"framing": {"rendering": "qwen.Quen"}}, "Quen"),
        ({"framing": {"rendering": "quen.Qwen"}}, "quen"),
        ({"images": {"kind": "tile"}}, "tile"),
        ({"images": {"by_detail": [["hihg", {}]]}}, "hihg"),
        ({"billing": {"reads": 0.1}}, "reads"),
    ],
)
def test_a_misspelling_fails_on_load_though_no_model_uses_it(variant, word):
    with pytest.raises(ValueError, match=f"acme-2.*{word}"):
        with_family(variant)


@pytest.mark.parametrize(
    ("file", "shape", "right", "wrong"),
    [
        ("coefficients.json", Coefficients, '"further_call"', '"farther_call"'),
        ("coefficients.json", Coefficients, '"digits"', '"digit"'),
        ("models.json", Table, '"cache_read"', '"cached"'),
        ("models.json", Table, '"flex"', '"flexi"'),
        ("additions.yaml", dict[str, Addition], "until:", "till:"),
    ],
)
def test_a_misspelt_key_in_the_other_data_fails(file, shape, right, wrong):
    decode = msgspec.yaml.decode if file.endswith("yaml") else msgspec.json.decode
    with pytest.raises(msgspec.ValidationError, match=wrong.strip('":')):
        decode((DATA / file).read_text("utf-8").replace(right, wrong), type=shape)


def test_the_variants_fit_together_for_every_known_model():
    families = {profile_of(name).family for name in [*table().models, *additions()]}
    assert families == {"other", *read_yaml("profiles.yaml")["families"]}


def test_additions_can_be_found_and_end_in_a_current_price():
    for name, addition in additions().items():
        assert normalise(name) == name
        assert not addition.prices or addition.prices[-1].hold_at(None) or table().models[name].prices


def test_a_vocabulary_is_read_only_when_its_model_is_met():
    script = """
import sys, ctxlint
sys.addaudithook(lambda event, args: event == "open" and str(args[0]).endswith(".msgpack") and print(args[0]))
ctxlint.audit({"model": "qwen-plus", "messages": [{"role": "user", "content": "Hello."}]})
"""
    opened = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert set(opened.splitlines()) == {str(DATA / "qwen.msgpack")}
