"""Routing, resting, shopping: every choice but the card pick and the fights."""

from playproof.spire.agent.learned import LearnedPolicy
from playproof.spire.agent.loading import load_policy
from playproof.spire.agent.policy import Policy, RulePolicy
from playproof.spire.agent.settings import PolicySettings

__all__ = ["LearnedPolicy", "Policy", "PolicySettings", "RulePolicy", "load_policy"]
