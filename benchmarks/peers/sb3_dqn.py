"""The single-number DQN in Stable-Baselines3, with the same network and batch. Takes the task's file."""

import json
import sys
import time
from itertools import pairwise

import gymnasium
import numpy as np
import stable_baselines3
import torch

task = dict(np.load(sys.argv[1]))
sizes, batch, updates = task["sizes"].tolist(), int(task["batch"]), int(task["updates"])
harmonics = sizes[-1] // 2


class Log(gymnasium.Env):
    observation_space = gymnasium.spaces.Box(-np.inf, np.inf, task["inputs"].shape[1:])
    action_space = gymnasium.spaces.Discrete(task["rewards"].shape[1])

    def reset(self, *, seed=None, options=None):
        self.at = 0
        return task["inputs"][0], {}

    def step(self, action):
        reward = task["rewards"][task["pockets"][self.at], action]
        self.at += 1
        return task["inputs"][self.at], float(reward), self.at == len(task["pockets"]) - 1, False, {}


class Values(torch.nn.Module):
    def __init__(self):
        super().__init__()
        layers = [layer for shape in pairwise(sizes) for layer in (torch.nn.Linear(*shape), torch.nn.ReLU())]
        self.dense = torch.nn.Sequential(*layers[:-1])
        self.readout = torch.from_numpy(task["readout"])
        self.action_bias = torch.nn.Parameter(torch.zeros(self.readout.shape[1]))

    def forward(self, inputs):
        seen, cos, sin = inputs.split([sizes[0], harmonics, harmonics], dim=1)
        along, across, state = self.dense(seen).split([harmonics, harmonics, 1], dim=1)
        turned = torch.cat([along * cos - across * sin, along * sin + across * cos, state], dim=1)
        return turned @ self.readout + self.action_bias


class Policy(stable_baselines3.dqn.MlpPolicy):
    def make_q_net(self):
        network = super().make_q_net()
        network.q_net = Values()
        return network


def rate(work):
    start = time.process_time()
    work()
    return updates / (time.process_time() - start)


torch.set_num_threads(1)  # its fastest setting for so small a network
model = stable_baselines3.DQN(Policy, Log(), 0.001, 100_000, 0, batch, gamma=0.6, train_freq=1, device="cpu", seed=0)
model.learn(200)  # a warm-up
result = {
    "version": stable_baselines3.__version__,
    "with play": rate(lambda: model.learn(updates, reset_num_timesteps=False)),
    "without play": rate(lambda: model.train(updates, batch)),
}
print(json.dumps(result))
