"""A compiled model is NAME.h and NAME.cc, and builds under whatever flags a project has."""

import json
import os
import re
import shutil

import numpy as np
import pytest

from cli.small_models import classifier, float_network, input_flags, json_of
from differential import Model
from firmware.building import (
    DIGITS,
    cpu_flags,
    emulator_command,
    generate,
    link_firmware,
    self_test_main,
    symbols_of,
)
from firmware.commands import attempt, call

GCC = ["arm-none-eabi-gcc"]
CLANG = ["clang", "--target=arm-none-eabi", "-isystem", "/usr/include/newlib"]
STRICT = ["-std=gnu++11", "-Wall", "-Wextra", "-Wdouble-promotion", "-Werror"]
SECTIONS = ["-O2", "-ffunction-sections", "-fdata-sections"]


def compile_model(folder, target, compiler, *flags):
    result = folder / "model.o"
    call(*compiler, *cpu_flags(target), *flags, "-c", folder / f"{folder.name}.cc", "-o", result)
    return result


@pytest.mark.parametrize(
    ("target", "compiler", "flags"),
    [
        ("cortex-m0plus", GCC, ["-Os"]),
        ("cortex-m4", GCC, ["-Ofast", "-mpure-code"]),
        ("cortex-m55", GCC, ["-O0", "-ffunction-sections"]),
        ("cortex-m0plus", CLANG, ["-O2"]),
        ("cortex-m4", CLANG, ["-O0", "-ffunction-sections"]),
        ("cortex-m55", CLANG, ["-O2"]),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_two_files_pass_their_self_test_with_no_cpp_library(sprat, target, compiler, flags):
    folder = generate(sprat, classifier(), "net", "--self-test", target=target)
    assert {path.name for path in folder.glob("[!.]*")} == {"net.h", "net.cc", "CMakeLists.txt"}
    model = compile_model(folder, target, compiler, *STRICT, *flags)
    image = link_firmware(sprat.folder, target, self_test_main(sprat.folder, "net"), model)
    assert not [name for name in symbols_of(image) if "unwind" in name.lower()]
    assert "sprat-self-test net passed" in call(*emulator_command(target, image))


def test_models_share_kernels_but_versions_do_not(sprat):
    target = "cortex-m4"
    folders = [generate(sprat, DIGITS, name, "--self-test", target=target) for name in "abc"]
    source = folders[2] / "c.cc"
    (tag,) = set(re.findall(r"namespace sprat_(\w{8})", source.read_text()))
    source.write_text(source.read_text().replace(tag, "00000000"))
    objects = [compile_model(folder, target, GCC, *SECTIONS) for folder in folders]
    image = link_firmware(sprat.folder, target, self_test_main(sprat.folder, *"abc"), *objects)
    assert call(*emulator_command(target, image)).count("passed") == 3
    # Each model has its own wrappers for timing.
    kernels = [name for name in symbols_of(image) if "Timed" not in name]
    kernels = [name for name in kernels if re.search("shared|_dsp_|PatchReader", name)]
    ours = sorted(name.replace(tag, "00000000") for name in kernels if tag in name)
    assert ours == sorted(name for name in kernels if tag not in name)
    assert len(ours) > 5


@pytest.mark.parametrize("target", ["cortex-m0plus", "cortex-m4"])
def test_link_time_optimization_joins_two_models_and_the_users_names(sprat, target):
    folders = [generate(sprat, DIGITS, name, "--self-test", target=target) for name in "ab"]
    objects = [compile_model(folder, target, GCC, "-O2", "-flto") for folder in folders]
    main = self_test_main(sprat.folder, *"ab")
    # The kernels' assembly has constants of these names.
    names = "volatile int STRIDE = 1, OUTPUT = 2, ENTRY = 3;\nint main(void) {\n"
    text = main.read_text().replace("int main(void) {\n", names)
    main.write_text(text.replace("failed = 0", "failed = STRIDE + OUTPUT - ENTRY"))
    image = link_firmware(sprat.folder, target, "-O2", "-flto", main, *objects)
    assert call(*emulator_command(target, image)).count("passed") == 2


@pytest.mark.parametrize(
    ("target", "make"), [("cortex-m4", float_network), ("cortex-m55", classifier)]
)
def test_a_debug_build_is_about_as_fast(sprat, monkeypatch, target, make):
    model = make()
    flags = [*input_flags(sprat, model), "--target", target]
    real = shutil.which(GCC[0])
    wrapper = sprat.folder / "bin" / GCC[0]
    wrapper.parent.mkdir()
    monkeypatch.setenv("PATH", f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}")

    def cycles(level):
        # The version is part of the build cache's key.
        # Left on the PATH, ccache would call this again.
        wrapper.write_text(
            f'#!/bin/sh\nPATH=${{PATH#*:}}\n[ "$1" = --version ] && echo {level}\n'
            f'case "$*" in *"-c model.cc"*) set -- "$@" {level} ;; esac\nexec "{real}" "$@"\n'
        )
        wrapper.chmod(0o755)
        return json_of(sprat, "run", model, *flags)["modelled_cycles"]

    assert max(map(cycles, ["-O0", "-Og", "-Os"])) <= 1.15 * cycles("-O2")


@pytest.mark.parametrize(
    ("target", "compiler", "flags", "message"),
    [
        ("cortex-m55", GCC, "-mcpu=cortex-m55", "build it with -mcpu=cortex-m55 -mthumb -mfloat"),
        ("cortex-m4", GCC, "-mcpu=cortex-m3", "the --target of your processor"),
        ("rv32imc", GCC, "-mcpu=cortex-m4", "compiled for rv32imc"),
        ("cortex-m4", GCC, "-mcpu=cortex-m4 -mbig-endian", "little-endian"),
        ("cortex-m4", CLANG, "-mcpu=cortex-m4 -frwpi", "without -frwpi"),
        ("cortex-m4", CLANG, "-mcpu=cortex-m4 -Ofast", "add -fno-fast-math"),
    ],
)
def test_flags_that_cannot_run_the_kernels_stop_the_build(sprat, target, compiler, flags, message):
    folder = generate(sprat, DIGITS, "net", target=target)
    run = attempt(*compiler, *flags.split(), "-E", folder / "net.cc", "-o", os.devnull)
    assert run.returncode != 0
    assert message in run.stdout


def test_an_interpreted_folder_has_unique_stems_and_asks_for_cpp17(sprat):
    folder = generate(sprat, DIGITS, "net", "--interpreter", target="cortex-m4")
    stems = [path.stem for path in folder.rglob("*") if path.suffix in (".cc", ".S")]
    assert len(set(stems)) == len(stems) > 20
    run = attempt("g++", "-std=gnu++14", "-E", folder / "net.cc", "-o", os.devnull)
    assert "needs -std=c++17" in run.stdout


def test_a_reader_finds_each_layers_fields_and_weights(sprat):
    text = (generate(sprat, classifier(), "net", target="cortex-m4") / "net.cc").read_text()
    first = text.split("// CONV_2D, operator 0")[1].split("};")[0]
    assert re.search(r"\n +3, +// \S*window.input_c\n", first)
    arrays = re.findall(r"offsetof\(Weights, (conv_2d_0_\w+)\)", first)
    assert arrays
    assert all(f"  // {array}\n" in text.split("==== The weights")[-1] for array in arrays)

    # This kernel hands its step to a helper, beside one that takes another struct.
    text = (generate(sprat, DIGITS, "digits", target="cortex-m4") / "digits.cc").read_text()
    pool = text.split("// MAX_POOL_2D, operator 3")[1].split("};")[0]
    assert re.search(r"\n +2, +// window.stride_w\n.* 127, +// max\n$", pool, re.DOTALL)


def test_a_c_project_links_the_library_with_the_weights_in_its_own_section(sprat):
    flags = ["--self-test", "--library", "--weights-section", ".rodata.far"]
    library = generate(sprat, DIGITS, "net", *flags, target="cortex-m4") / "libnet.a"
    (size,) = re.findall(r"\.rodata\.far +(\d+)", call("arm-none-eabi-size", "-A", library))
    assert int(size) > 4000
    image = link_firmware(sprat.folder, "cortex-m4", self_test_main(sprat.folder, "net"), library)
    assert "passed" in call(*emulator_command("cortex-m4", image))
    flags = ["--library-flags=-mcpu=cortex-m4 -mfloat-abi=soft"]
    library = generate(sprat, DIGITS, "soft", *flags, target="cortex-m4") / "libsoft.a"
    assert "VFP" not in call("arm-none-eabi-readelf", "-A", library)


def test_a_section_name_stays_a_name(sprat):
    flags = ["--target", "generic", "--weights-section", 'a")));', "-o", sprat.folder / "out"]
    assert "has characters other than" in sprat.command("compile", DIGITS, *flags).stderr


def test_the_header_has_the_models_facts_and_quantizes_as_the_runtime_does(sprat):
    work = sprat.folder
    values = ["rate=16000", "gain=-0.5", 'a-b=["*/", "y"]', "a.b=[1, 2]"]
    settings = [word for value in values for word in ("--set", value)]
    assert sprat.command("params", DIGITS, *settings, "-o", work / "m.tflite").returncode == 0
    labels = [f'"{n}\\' for n in range(10)]
    (work / "labels.txt").write_text("\n".join(labels))
    generate(sprat, work / "m.tflite", "net", "--labels", work / "labels.txt", target="generic")
    port = json.loads(sprat.command("inspect", DIGITS, "--json").stdout)["inputs"][0]
    reals = np.float32([*(np.arange(-3, 600) * port["scale"] / 2), -1e30, 1e30])
    quantizer = Model()
    result = quantizer.output(
        reals.shape, "int8", scale=port["scale"], zero_point=port["zero_point"]
    )
    quantizer.op("QUANTIZE", [quantizer.input(reals)], [result])
    (work / "main.c").write_text(f"""#include <stdio.h>
        #include "net/net.h"
        static const float reals[] = {{{", ".join(float(x).hex() for x in reals)}}};
        static const char* const labels[NET_LABEL_COUNT] = NET_LABELS;
        static const char* const texts[NET_PARAM_A_B_COUNT] = NET_PARAM_A_B;
        int main(void) {{
          printf("%s %s %s ", NET_SPRAT_VERSION, labels[9], texts[0]);
          printf("%d %g %d ", NET_PARAM_RATE, NET_PARAM_GAIN, NET_STATUS_NOT_READY);
          printf("%g\\n", net_dequantize_output_0(0));
          for (int i = 0; i < {len(reals)}; ++i) printf("%d ", net_quantize_input_0(reals[i]));
        }}""")
    call("gcc", "-std=c99", "-pedantic", "-Wall", "-Wconversion", "-Werror", "main.c", cwd=work)
    facts, stored = call(work / "a.out").splitlines()
    version = sprat.command("--version").stdout.split()[1]
    assert facts == f"{version} {labels[9]} */ 16000 -0.5 15 0.5"
    np.testing.assert_array_equal(np.int8(stored.split()), sprat.run(quantizer)[0])
