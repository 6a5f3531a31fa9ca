"""Time knn-hy beside scikit-learn, FAISS, cKDTree and pykdtree, and print Markdown tables.

python benchmarks/speed [SECTION ...] [--letter letter-recognition.data]
"""

import argparse
import os
from pathlib import Path

SECTIONS = (
    "commands million shapes manhattan regression text uncompiled small awkward growth"
).split()


def choose_best_blas() -> None:
    """OpenBLAS mistakes some CPUs and then runs several times slower. It reads this on import."""
    cpu = Path("/proc/cpuinfo")
    flags = cpu.read_text().split() if cpu.exists() else []
    os.environ.pop("OPENBLAS_L2_SIZE", None)
    if "avx2" in flags:
        os.environ["OPENBLAS_CORETYPE"] = "SkylakeX" if "avx512bw" in flags else "Haswell"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default all")
    parser.add_argument("--letter", type=Path, help="UCI's letter-recognition.data")
    parser.add_argument("--only", default="", help="only rows whose name holds this text")
    parser.add_argument("--rounds", type=int, default=5, help="interleaved runs (default 5)")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    choose_best_blas()
    import commands
    import sections

    from knn_hy import compile_engine

    sections.describe_machine()
    compile_engine()
    for name in options.sections or SECTIONS:
        getattr(commands if hasattr(commands, name) else sections, name)(options)


if __name__ == "__main__":
    main()
