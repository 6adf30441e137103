"""Writes knock.tflite, which takes one sample at a time and scores the last six as a double knock.

The earlier samples live in a variable of the model. Needs tensorflow-cpu.
"""

from pathlib import Path

import tensorflow as tf

# Oldest first: two loud samples with quiet around them score 1, and steady noise scores below 0.
PATTERN = [-0.5, 0.5, -0.5, -0.5, 0.5, -0.5]


def main() -> None:
    module = tf.Module()
    module.history = tf.Variable(tf.zeros([1, len(PATTERN) - 1]), name="history")

    def score(sample: tf.Tensor) -> dict[str, tf.Tensor]:
        window = tf.concat([module.history, sample], axis=1)
        module.history.assign(window[:, 1:])
        return {"score": tf.matmul(window, tf.constant([PATTERN]), transpose_b=True)}

    step = tf.function(score).get_concrete_function(tf.TensorSpec([1, 1], name="sample"))
    converter = tf.lite.TFLiteConverter.from_concrete_functions([step], module)
    (Path(__file__).parent / "knock.tflite").write_bytes(converter.convert())


if __name__ == "__main__":
    main()
