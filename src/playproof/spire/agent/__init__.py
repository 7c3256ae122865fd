"""Routing, resting, shopping: every choice but the card pick and the fights."""

from playproof.spire.agent.learned import LearnedPolicy as LearnedPolicy  # internal
from playproof.spire.agent.loading import load_policy as load_policy  # internal
from playproof.spire.agent.policy import Policy, RulePolicy
from playproof.spire.agent.settings import PolicySettings

__all__ = ["Policy", "PolicySettings", "RulePolicy"]
