from ._aims import aim_of as aim_of, sensible_costs as sensible_costs
from ._combining import (
    ADABOOST as ADABOOST,
    COST_SENSITIVE as COST_SENSITIVE,
    FILTERED as FILTERED,
    STACK as STACK,
    chained as chained,
    effort_of as effort_of,
    ensemble as ensemble,
    filtered as filtered,
    stacked as stacked,
    takes_weights as takes_weights,
    voting as voting,
)
from ._costs import (
    cost_sensitive as cost_sensitive,
    has_costs as has_costs,
    lacks_costs as lacks_costs,
    stated_costs as stated_costs,
    with_checked_costs as with_checked_costs,
    with_costs as with_costs,
)
from ._remedies import (
    BASELINE as BASELINE,
    REMEDIES as REMEDIES,
    STANDARD_REMEDIES as STANDARD_REMEDIES,
    Inapplicable as Inapplicable,
    find_remedy as find_remedy,
    naming_remedy as naming_remedy,
    remedy_named as remedy_named,
    remedy_recipe as remedy_recipe,
)
from ._rows import Recipe as Recipe, TrainingRows as TrainingRows, smallest_class as smallest_class
from ._samplers import (
    CLASS_BALANCER as CLASS_BALANCER,
    RESAMPLE as RESAMPLE,
    SKIP_GAPS as SKIP_GAPS,
    SPREAD_SUBSAMPLE as SPREAD_SUBSAMPLE,
    effect_of as effect_of,
    grown_class_numbers as grown_class_numbers,
    is_smote as is_smote,
    last_counted_column as last_counted_column,
    names_a_class as names_a_class,
    rebalances as rebalances,
    works_on_rows as works_on_rows,
)
from ._sampling import (
    aimed as aimed,
    levelled as levelled,
    must_count_rows as must_count_rows,
    resized as resized,
    smote as smote,
    smote_and_cut as smote_and_cut,
    smote_to_ratio as smote_to_ratio,
    spread_subsample as spread_subsample,
    subsample as subsample,
    with_targets as with_targets,
)
from ._text import reads_text as reads_text
from ._training import (
    WEIGHTLESS_ROWS as WEIGHTLESS_ROWS,
    Training as Training,
    are_shares as are_shares,
    prepare as prepare,
    train_model as train_model,
    with_mean_weight_1 as with_mean_weight_1,
)
from ._written import (
    WrittenScheme as WrittenScheme,
    depends_on_class_order as depends_on_class_order,
)
