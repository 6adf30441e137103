"""Prints the tables of docs/performance.md and docs/sliding.md."""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

from bench import aarch64, quantizing, sliding
from bench.chart import speedup_chart
from bench.device import Build, Cost, measure_device
from bench.host import measure_host, processor_name

CORES = ("cortex-m4", "cortex-m55", "cortex-m0plus")
BOARDS = ("stm32l4r5", "rp2040")
BUILDS = [
    *(Build(machine) for machine in (*CORES, *BOARDS)),
    *(Build(machine, group="field") for machine in (*CORES[:2], *BOARDS)),
    *(Build(core, group="modern") for core in CORES[:2]),
    Build("cortex-m4", ("--optimize", "ram")),
    Build("cortex-m4", ("--optimize", "flash")),
    Build("cortex-m4", ("--skip-pass", "dead_channels")),
    *(Build(core, ("--interpreter",)) for core in CORES),
]
MLPERF_MODELS = ("anomaly", "kws", "resnet", "vww")
COMPARED = ("cycles", "ram", "flash")

Baseline = dict[str, dict[str, int]]  # By model, then by figure.


def print_table(title: str, heads: list[str], rows: list[list[str]]) -> None:
    print(f"\n### {title}\n")
    for row in (heads, ["---", *["---:"] * (len(heads) - 1)], *rows):
        print(f"| {' | '.join(row)} |", flush=True)


def ratios(costs: dict[str, Cost], baseline: Baseline, figure: str) -> dict[str, float]:
    return {model: baseline[model][figure] / getattr(cost, figure) for model, cost in costs.items()}


def print_costs(build: Build, costs: dict[str, Cost], baseline: Baseline) -> None:
    rows = []
    for model, cost in costs.items():
        beside = [
            f"{getattr(cost, figure):,} ({ratios(costs, baseline, figure)[model]:.2f}x)"
            for figure in COMPARED
        ]
        rows.append(
            [
                model,
                f"{baseline[model]['cycles']:,}",
                *beside,
                f"{cost.stack:,}",
                f"{cost.predicted / cost.cycles - 1:+.0%}",
            ]
        )
    heads = ["Model", "Baseline cycles", "Cycles", "RAM", "Flash", "Stack", "Prediction"]
    print_table(f"{build.group}, {build}", heads, rows)


def bench_devices(cases: dict[str, Path], args: argparse.Namespace) -> None:
    means, speedups = [], {}
    with ThreadPoolExecutor(2) as pool:
        for build in BUILDS:
            if args.only and not any(word in f"{build.group} {build}" for word in args.only):
                continue
            baseline = json.loads((args.cases / f"{build.group}.json").read_text())[build.machine]
            jobs = {
                m: pool.submit(measure_device, args.build / "sprat", cases[m], build)
                for m in baseline
            }
            costs = {model: job.result() for model, job in jobs.items()}
            if not build.flags or build.flags[0] == "--skip-pass" or args.all:
                print_costs(build, costs, baseline)
            if build.group == "baseline" and build.machine in CORES and not build.flags:
                speedups[build.machine] = ratios(costs, baseline, "cycles")
            figures = (geometric_mean(ratios(costs, baseline, f).values()) for f in COMPARED)
            means.append([build.group, f"`{build}`", *(f"{figure:.2f}x" for figure in figures)])
    if means:
        print_table("Geometric means", ["Models", "Build", "Speed", "RAM", "Flash"], means)
    if args.chart:
        args.chart.write_text(speedup_chart(speedups))


def bench_host(cases: dict[str, Path], build: Path) -> None:
    field = sorted(name for name, case in cases.items() if case.parent.name == "field")
    rows = []
    for group, models in (("MLPerf Tiny", MLPERF_MODELS), ("field", field)):
        times = {m: measure_host(build / "host_timer", cases[m] / "model.tflite") for m in models}
        rows += [
            [m, f"{t.xnnpack:.1f}", f"{t.sprat:.1f}", f"{t.xnnpack / t.sprat:.2f}x"]
            for m, t in times.items()
        ]
        mean = geometric_mean(t.xnnpack / t.sprat for t in times.values())
        rows.append([f"Geometric mean, {group}", "", "", f"{mean:.2f}x"])
    print_table(f"Host, {processor_name()}", ["Model", "XNNPACK, µs", "Sprat, µs", "Speed"], rows)


def bench_aarch64(cases: dict[str, Path], build: Path) -> None:
    rows = [aarch64.measure_aarch64(build / "sprat", cases[model]) for model in MLPERF_MODELS]
    print_table("64-bit Arm", aarch64.HEADS, rows)


def bench_riscv(cases: dict[str, Path], build: Path) -> None:
    machines = ("rv32imc", "rv32imc-zb", "esp32c3", "esp32c6", "rp2350-riscv")
    costs = (measure_device(build / "sprat", cases["person_detect"], Build(m)) for m in machines)
    rows = [
        [f"`{m}`", f"{c.cycles:,}", f"{c.predicted:,}", f"{c.ram:,}"]
        for m, c in zip(machines, costs, strict=True)
    ]
    print_table("RISC-V, person_detect", ["Target or board", "Cycles", "Predicted", "RAM"], rows)


def bench_sliding(cases: dict[str, Path], build: Path) -> None:
    rows = [
        sliding.measure_sliding(build / "sprat", cases[model], *window)
        for model, *window in sliding.CASES
    ]
    print_table("Sliding", sliding.HEADS, rows)


def bench_quantizing(cases: dict[str, Path], build: Path) -> None:
    rows = [
        [m, f"{quantizing.seconds_to_quantize(build / 'sprat', cases[m]):.1f}"]
        for m in quantizing.MODELS
    ]
    print_table("Quantizing", ["Model", "Seconds"], rows)


TABLES = {
    "host": bench_host,
    "aarch64": bench_aarch64,
    "riscv": bench_riscv,
    "sliding": bench_sliding,
    "quantizing": bench_quantizing,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, default=Path("../shared/cases"))
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--chart", type=Path, help="also write the chart, as SVG")
    parser.add_argument("--all", action="store_true", help="a table for every build")
    parser.add_argument(
        "--only",
        nargs="+",
        help=f"just the builds or models with such a word, or any of {', '.join(TABLES)}",
    )
    args = parser.parse_args()
    if not (args.cases / "baseline.json").exists():
        parser.error(f"{args.cases} has no baseline.json: docs/performance.md says what it holds")
    cases = {model.parent.name: model.parent for model in args.cases.glob("*/*/model.tflite")}
    bench_devices(cases, args)
    for name, bench in TABLES.items():
        if not args.only or name in args.only:
            bench(cases, args.build)


if __name__ == "__main__":
    main()
