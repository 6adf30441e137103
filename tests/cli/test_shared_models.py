"""The commands that look at a model, on every shared case."""

from cli.small_models import json_of


def test_inspect_check_and_profile_agree(sprat, shared):
    models = sorted(shared.glob("cases/*/*/model.tflite"))
    assert models
    for model in models:
        flags = ["--target", "cortex-m4"]
        inspected = json_of(sprat, "inspect", model)
        checked = json_of(sprat, "check", model, *flags)
        total = json_of(sprat, "profile", model, *flags)["total"]
        assert total["arithmetic"]["macs"] >= inspected["arithmetic"]["macs"], model
        assert total["live_bytes"] <= checked["memory"][0]["ram_bytes"], model
