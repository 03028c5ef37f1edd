from ._profile import (
    Profile as Profile,
    map_of as map_of,
    profile as profile,
    profile_section as profile_section,
)
