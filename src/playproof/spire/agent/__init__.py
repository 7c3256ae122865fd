"""Routing, resting, shopping: every choice but the card pick and the fights. Only `Policy` is public."""

from playproof.spire.agent.learned import LearnedPolicy as LearnedPolicy
from playproof.spire.agent.loading import load_policy as load_policy
from playproof.spire.agent.policy import Policy
from playproof.spire.agent.policy import RulePolicy as RulePolicy

__all__ = ["Policy"]
