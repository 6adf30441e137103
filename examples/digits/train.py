"""Trains the example digit classifier, and writes it with sample inputs beside this script.

Needs tensorflow-cpu and scikit-learn. The data is scikit-learn's copy of "Optical Recognition of
Handwritten Digits" (E. Alpaydin and C. Kaynak, UCI Machine Learning Repository, CC BY 4.0).
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

HERE = Path(__file__).parent
SEED = 1


def make_network() -> tf.keras.Model:
    layers = tf.keras.layers
    return tf.keras.Sequential(
        [
            tf.keras.Input((8, 8, 1), batch_size=1, name="image"),
            layers.Conv2D(16, 3, padding="same", activation="relu"),
            layers.DepthwiseConv2D(3, padding="same", activation="relu"),
            layers.Conv2D(24, 1, activation="relu"),
            layers.MaxPooling2D(),
            layers.Flatten(),
            layers.Dense(10, activation="softmax"),
        ]
    )


def quantize(network: tf.keras.Model, images: NDArray[np.float32]) -> bytes:
    def calibration() -> Iterator[list[NDArray[np.float32]]]:
        for image in images[:200]:
            yield [image[np.newaxis]]

    converter = tf.lite.TFLiteConverter.from_keras_model(network)
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = calibration
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    return bytes(converter.convert())


def main() -> None:
    tf.keras.utils.set_random_seed(SEED)
    digits = load_digits()
    images = (digits.images / 16).astype(np.float32)[..., np.newaxis]
    train_x, test_x, train_y, test_y = train_test_split(
        images, digits.target, test_size=0.2, random_state=SEED, stratify=digits.target
    )
    network = make_network()
    network.compile(tf.keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy")
    network.fit(train_x, train_y, batch_size=64, epochs=12, verbose=0)
    model = quantize(network, train_x)
    (HERE / "digits.tflite").write_bytes(model)

    scale, zero_point = tf.lite.Interpreter(model_content=model).get_input_details()[0][
        "quantization"
    ]
    stored = np.clip(np.round(test_x / scale) + zero_point, -128, 127).astype(np.int8)
    np.savez_compressed(HERE / "test_set.npz", x=stored, y=test_y.astype(np.uint8))
    for digit, name in ((3, "three"), (7, "seven")):
        np.save(HERE / f"{name}.npy", stored[test_y == digit][1:2])


if __name__ == "__main__":
    main()
