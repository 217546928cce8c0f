"""The weights file: a game's fitted networks, in numpy's .npz format."""

import io
import json
from typing import NamedTuple, Self

import numpy as np

from engine.luck.features import Floats
from engine.luck.network import Layer, Network

FORMAT = 1


def as_stored(network: Network) -> Network:
    """The network as the file gives it back."""
    file = Weights((), [Fitted(network, {})]).to_bytes()
    return Weights.from_bytes(file).networks[0].network


class Fitted(NamedTuple):
    network: Network
    betas: dict[int, list[float]]  # for each table size that it serves, by style


class Weights(NamedTuple):
    styles: tuple[str, ...]
    networks: list[Fitted]

    def to_bytes(self) -> bytes:
        """The file. It keeps the layers' weights in half precision, which is plenty."""
        listed = [{"layers": len(each.layers), "betas": betas} for each, betas in self.networks]
        contents = {"format": FORMAT, "styles": self.styles, "networks": listed}
        arrays = {"contents": np.array(json.dumps(contents))}
        for number, (network, _) in enumerate(self.networks):
            arrays[f"{number} centres"] = network.centres
            arrays[f"{number} scales"] = network.scales
            for depth, layer in enumerate(network.layers):
                arrays[f"{number} weights {depth}"] = layer.weights.astype(np.float16)
                arrays[f"{number} biases {depth}"] = layer.biases
        np.savez_compressed(file := io.BytesIO(), allow_pickle=False, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        contents = json.loads(arrays["contents"].item())
        if contents["format"] != FORMAT:
            raise ValueError(f"it is in format {contents['format']}, and not in {FORMAT}")

        def read(name: str) -> Floats:
            return np.asarray(arrays[name], np.float32)

        networks = []
        for number, listed in enumerate(contents["networks"]):
            layers = [
                Layer(read(f"{number} weights {depth}"), read(f"{number} biases {depth}"))
                for depth in range(listed["layers"])
            ]
            network = Network(read(f"{number} centres"), read(f"{number} scales"), layers)
            betas = {int(size): betas for size, betas in listed["betas"].items()}
            networks.append(Fitted(network, betas))
        return cls(tuple(contents["styles"]), networks)
