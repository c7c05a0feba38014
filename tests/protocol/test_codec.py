from typing import get_args

import jsonschema
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marabunta.protocol.codec import LONGEST_FAULT, ClientMessage, InvalidJson, decode, encode
from marabunta.protocol.schema import json_schema
from marabunta.protocol.values import InvalidMessage, name_fault, printable
from marabunta.rules.numbers import Rules
from tests.support.junk import junk_message

SCHEMA = json_schema(Rules)


def test_the_schema_is_a_schema_and_names_every_message():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    assert len(SCHEMA["$defs"]["ClientMessage"]["oneOf"]) == len(get_args(ClientMessage))
    assert b"discriminator" not in encode(SCHEMA)


def test_the_schema_names_each_rule():
    assert SCHEMA["$defs"]["You"]["properties"]["rules"] == {"$ref": "#/$defs/Rules"}
    assert SCHEMA["$defs"]["RulesReply"]["properties"].keys() == {"type", "size", *Rules.__struct_fields__}


@settings(max_examples=1500)
@given(st.randoms(use_true_random=True).map(junk_message))
def test_a_message_is_either_refused_briefly_or_survives_a_round_trip(text):
    try:
        message = decode(text)
    except InvalidMessage as fault:
        assert str(fault).startswith("$")  # noqa: PT017 - a refusal is one of the right outcomes.
        assert len(str(fault)) <= 2 * LONGEST_FAULT + 2  # noqa: PT017
    except InvalidJson:
        with pytest.raises((msgspec.DecodeError, UnicodeError, RecursionError)):
            msgspec.json.decode(text)
    else:
        assert decode(encode(message)) == message


@pytest.mark.parametrize("name", ["A", "x" * 40, "蟻 🐜", '=1+1 "é" & co', "Admin"])
def test_good_names(name):
    assert name_fault(name) is None


@pytest.mark.parametrize("name", ["", "x" * 41, "a:b", "<b>", "a\tb", "a\x85", "\u202eevil", "admin", "spectator"])
def test_bad_names(name):
    assert name_fault(name)


@given(st.text())
def test_printable_text_is_one_line_without_escapes(text):
    assert len(f"<{printable(text)}>".splitlines()) == 1
    assert "\x1b" not in printable(text)
