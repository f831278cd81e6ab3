"""AdamW in one pass over each tensor, with a higher rate for the heads."""

from typing import Any

import torch
from thinc.api import Optimizer, xp2torch
from torch.optim.adamw import adamw


class FusedAdam(Optimizer):
    """On a CPU, Thinc's own Adam makes several passes over the weights, and has one rate for all of them."""

    __slots__ = ["head_factor", "state"]

    def __init__(self, learn_rate: Any, head_factor: float, weight_decay: float) -> None:
        super().__init__(learn_rate, L2=weight_decay, beta2=0.98, grad_clip=1.0, use_averages=False)
        self.head_factor = head_factor
        self.state: dict[Any, list[torch.Tensor]] = {}

    def __call__(self, key: Any, weights: Any, gradient: Any, *, lr_scale: float = 1.0) -> tuple[Any, Any]:
        weight, grad = xp2torch(weights), xp2torch(gradient)  # views: the arrays change in place
        norm = float(torch.linalg.vector_norm(grad))
        if not norm:  # a head whose task had no labels in this batch
            return weights, gradient
        if norm > self.grad_clip:
            grad *= self.grad_clip / norm
        if key not in self.state:
            self.state[key] = [torch.zeros_like(weight), torch.zeros_like(weight), weight.new_zeros(())]
        mean, square, steps = self.state[key]
        pretrained = "." in key[1] and not key[1].startswith("head.")  # Thinc's own layers have names such as "W"
        rate = self.learn_rate * lr_scale * (1 if pretrained else self.head_factor)
        adamw(
            [weight], [grad], [mean], [square], [], [steps],
            fused=True, amsgrad=False, maximize=False,
            beta1=self.b1, beta2=self.b2, lr=rate, weight_decay=self.L2, eps=self.eps,
        )  # fmt: skip
        grad.zero_()
        return weights, gradient
