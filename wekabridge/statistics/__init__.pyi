from ._delong import (
    check_level as check_level,
    delong_interval as delong_interval,
    delong_test as delong_test,
)
from ._tests import (
    corrected_interval as corrected_interval,
    corrected_t_test as corrected_t_test,
    corrected_verdict as corrected_verdict,
    critical_difference as critical_difference,
    friedman_p as friedman_p,
    holm as holm,
    least_signed_rank_p as least_signed_rank_p,
    normal_p as normal_p,
    rank_error as rank_error,
    signed_rank_test as signed_rank_test,
    true_differences as true_differences,
    without_rounding_noise as without_rounding_noise,
)
