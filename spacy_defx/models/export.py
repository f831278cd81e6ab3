"""Export the PyTorch modules to ONNX. The encoder's matrices become small integers, under their PyTorch names."""

import io
import warnings
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from .heads import AT_TARGET, Head

# Seven bits: with eight, the integer instructions of processors without VNNI overflow, and results differ by machine.
MATRIX_LIMIT = 63
TABLE_LIMIT = 127
INTEGERS, SCALES = ":integers", ":scales"


class _Pieces(torch.nn.Module):
    def __init__(self, module: torch.nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        pieces: torch.Tensor = self.module(input_ids=ids)[0]
        return pieces


def _trace(module: torch.nn.Module, inputs: dict[str, torch.Tensor]) -> bytes:
    buffer = io.BytesIO()
    axes = {name: {axis: f"{name}{axis}" for axis in range(min(2, value.dim()))} for name, value in inputs.items()}
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes=axes,
            do_constant_folding=False,
            opset_version=20,
            dynamo=False,  # tracing takes a second or two, and needs no further package
        )
    return buffer.getvalue()


def export_head(head: Head, hidden: int) -> bytes:
    inputs = {
        "pieces": torch.zeros(1, 7, hidden),
        "features": torch.zeros(1, 6, 5, dtype=torch.int64),
        "lengths": torch.tensor([6]),
        "rows": torch.zeros(2, dtype=torch.int64),
        "distances": torch.full((2, 6), AT_TARGET),
    }
    return _trace(head, inputs)


def _quantize(name: str, weight: np.ndarray, limit: int, transpose: bool) -> list[Any]:
    """One scale a row. Quantizing the result again changes nothing."""
    scales = np.maximum(np.abs(weight).max(1, keepdims=True), 1e-12) / limit
    integers = np.round(weight / scales).astype(np.int8)
    return [
        numpy_helper.from_array(np.ascontiguousarray(integers.T) if transpose else integers, name + INTEGERS),
        numpy_helper.from_array(scales[:, 0] if transpose else scales, name + SCALES),
    ]


def _product(vectors: str, weight: str, output: str) -> list[Any]:
    inputs = [vectors, weight + INTEGERS, weight + SCALES]
    return [helper.make_node("DynamicQuantizeMatMul", inputs, [output], domain="com.microsoft")]


def _product_by_piece(vectors: str, weight: str, output: str) -> list[Any]:
    """In the feed-forward layers a few pieces have huge values, so each piece is scaled apart before rounding."""
    axis, least, size, peak, scale, scaled, product = (f"{output}:{step}" for step in range(7))
    return [
        helper.make_node("Constant", [], [axis], value_ints=[-1]),
        helper.make_node("Constant", [], [least], value_float=1e-6),
        helper.make_node("Abs", [vectors], [size]),
        helper.make_node("ReduceMax", [size, axis], [peak]),
        helper.make_node("Add", [peak, least], [scale]),
        helper.make_node("Div", [vectors, scale], [scaled]),
        *_product(scaled, weight, product),
        helper.make_node("Mul", [product, scale], [output]),
    ]


def export_encoder(module: Any) -> bytes:
    model = onnx.load_from_string(_trace(_Pieces(module), {"ids": torch.full((1, 7), 5)}))
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    transposed = {n.output[0]: n.input[0] for n in graph.node if n.op_type == "Transpose" and n.input[0] in weights}
    table = "module." + next(k for k, p in module.named_parameters() if p is module.get_input_embeddings().weight)
    nodes, added = [], {}
    for node in graph.node:
        if node.op_type == "MatMul" and (name := transposed.get(node.input[1])):
            added[name] = _quantize(name, numpy_helper.to_array(weights[name]), MATRIX_LIMIT, transpose=True)
            feed_forward = len(set(weights[name].dims)) > 1
            nodes += (_product_by_piece if feed_forward else _product)(node.input[0], name, node.output[0])
        elif node.op_type == "Gather" and node.input[0] == table:
            added[table] = _quantize(table, numpy_helper.to_array(weights[table]), TABLE_LIMIT, transpose=False)
            nodes += [
                helper.make_node("Gather", [table + INTEGERS, node.input[1]], ["rows"]),
                helper.make_node("Gather", [table + SCALES, node.input[1]], ["row_scales"]),
                helper.make_node("Cast", ["rows"], ["float_rows"], to=onnx.TensorProto.FLOAT),
                helper.make_node("Mul", ["float_rows", "row_scales"], node.output),
            ]
        else:
            nodes.append(node)
    read = {name for node in nodes for name in node.input}
    nodes = [node for node in nodes if node.output[0] not in transposed or node.output[0] in read]
    read = {name for node in nodes for name in node.input}
    tensors = [tensor for tensor in graph.initializer if tensor.name in read]
    tensors += [tensor for pair in added.values() for tensor in pair]
    graph = helper.make_graph(nodes, "encoder", graph.input, graph.output, tensors)
    opsets = [*model.opset_import, helper.make_opsetid("com.microsoft", 1)]
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=model.ir_version).SerializeToString())


def encoder_weights(graph: bytes) -> dict[str, torch.Tensor]:
    """The state of the module that `export_encoder` was given, to the precision that it kept."""
    tensors = onnx.load_from_string(graph).graph.initializer
    arrays = {tensor.name.removeprefix("module."): numpy_helper.to_array(tensor) for tensor in tensors}
    for name in [name.removesuffix(INTEGERS) for name in arrays if name.endswith(INTEGERS)]:
        scales = arrays.pop(name + SCALES)
        weight = arrays.pop(name + INTEGERS) * scales
        arrays[name] = weight.T if scales.ndim == 1 else weight
    return {name: torch.tensor(array) for name, array in arrays.items()}
