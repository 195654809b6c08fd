"""Scoring a table with ONNX Runtime, as a service would: by what the model's metadata says of its inputs."""

import json

import numpy as np
import onnx
import pandas as pd
import pytest

from pyc50._columns.labels import text_of
from pyc50._columns.numbers import as_days
from pyc50._columns.source import IN_MEMORY


def session_of(model, **options):
    content = model.to_onnx(**options)
    onnx.checker.check_model(onnx.load_from_string(content), full_check=True)
    return pytest.importorskip("onnxruntime", reason="it has no wheel for this Python").InferenceSession(content)


def described(session, key):
    return json.loads(session.get_modelmeta().custom_metadata_map[key])


def feed_for(session, model, table):
    feed = {}
    for name, about in described(session, "inputs").items():
        column = table[name]
        if "levels" in about:
            feed[name] = np.array([about["missing"] if pd.isna(x) else text_of(x) for x in column], object)
            continue
        column = model._fit.schema.decoder_of[name].decode(column, IN_MEMORY)
        feed[name] = column.to_numpy(float, na_value=np.nan) if about["kind"] == "number" else as_days(column) * 86400
    return feed


def scored(model, table, **options):
    """The outputs, by name."""
    session = session_of(model, **options)
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(None, feed_for(session, model, table)), strict=True))


def agrees(model, table, *, refused=(), unseen="null"):
    """The graph gives what `predict` does. The rows at the places `refused` get nothing; with None, any may."""
    result = scored(model, table, unseen=unseen)
    assert list(result) == ["prediction", "probabilities"][: 1 + model._fit.has_probabilities]
    is_scored = result["prediction"] != ""
    assert refused is None or np.flatnonzero(~is_scored).tolist() == list(refused)
    for place in np.flatnonzero(~is_scored)[:10] if refused is None else ():
        with pytest.raises(ValueError, match="column"):
            model.predict(table.iloc[[place]])
    options = {"newdata": table[is_scored], "unseen": unseen.replace("null", "error")}
    assert result["prediction"][is_scored].tolist() == list(map(text_of, model.predict(**options)))
    if "probabilities" in result:
        assert np.isnan(result["probabilities"][~is_scored]).all()
        expected = model.predict(**options, type="prob")
        np.testing.assert_allclose(result["probabilities"][is_scored], expected, rtol=0, atol=1e-6)
