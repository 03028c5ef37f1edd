from ._tests import corrected_t_test, friedman_p, holm, signed_rank_test

__all__ = ["corrected_t_test", "friedman_p", "holm", "signed_rank_test"]
