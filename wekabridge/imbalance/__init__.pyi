from ._profile import Profile, map_of, profile, profile_section

__all__ = ["Profile", "map_of", "profile", "profile_section"]
