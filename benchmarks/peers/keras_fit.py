"""The `plain` recipe in Keras. Takes the arrays' file, the epochs and `steps_per_execution`."""

import json
import sys
import time

import keras
import numpy as np

arrays, epochs, steps = dict(np.load(sys.argv[1])), int(sys.argv[2]), int(sys.argv[3])
keras.utils.set_random_seed(0)
began = time.process_time()
model = keras.Sequential(
    [
        keras.Input((9,)),
        keras.layers.Dense(24, activation="relu", kernel_initializer="he_uniform"),
        keras.layers.Dense(12, activation="relu", kernel_initializer="he_uniform"),
        keras.layers.Dense(9, kernel_initializer="he_uniform"),
    ]
)
model.compile(keras.optimizers.Adam(0.001), keras.losses.Huber(), steps_per_execution=steps)
fit = model.fit(arrays["inputs"], arrays["targets"], epochs=epochs, batch_size=8, validation_split=0.2, verbose=0)
seconds = time.process_time() - began
print(json.dumps({"version": keras.__version__, "seconds": seconds, "loss": fit.history["val_loss"][-1]}))
