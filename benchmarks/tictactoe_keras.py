"""The `plain` recipe in Keras. `tictactoe.py` runs this with the peer's own interpreter."""

import json
import sys
import time

import keras
import numpy as np

arrays = np.load(sys.argv[1])
keras.utils.set_random_seed(0)
start = time.perf_counter()
model = keras.Sequential(
    [
        keras.Input((9,)),
        keras.layers.Dense(24, activation="relu", kernel_initializer="he_uniform"),
        keras.layers.Dense(12, activation="relu", kernel_initializer="he_uniform"),
        keras.layers.Dense(9, kernel_initializer="he_uniform"),
    ]
)
model.compile(keras.optimizers.Adam(0.001), keras.losses.Huber())
fit = model.fit(arrays["inputs"], arrays["targets"], epochs=50, batch_size=8, validation_split=0.2, verbose=0)
seconds = time.perf_counter() - start
name = f"Keras {keras.__version__} on {keras.backend.backend()}"
print(json.dumps({"name": name, "seconds": seconds, "validation_loss": fit.history["val_loss"][-1]}))
