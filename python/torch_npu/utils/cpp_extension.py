"""Extensions that call operators."""

from typing import Any

from torch.utils.cpp_extension import CppExtension

from torch_npu._build import PACKAGE, TOOLKIT

PYTORCH_NPU_INSTALL_PATH = str(PACKAGE)


def NpuExtension(name: str, sources: list[str], *arguments: Any, **options: Any) -> Any:
    for option, ours in (
        ("include_dirs", [PACKAGE / "include", TOOLKIT / "include"]),
        ("library_dirs", [TOOLKIT / "lib64"]),
        ("libraries", ["foothill"]),
    ):
        options[option] = [*options.get(option, []), *map(str, ours)]
    return CppExtension(name, sources, *arguments, **options)
