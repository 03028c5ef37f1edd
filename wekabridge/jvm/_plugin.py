"""Our filters as a package that Weka's package manager installs."""

from __future__ import annotations

import zipfile

from wekabridge._files import PathLike, replacing
from wekabridge._version import __version__
from wekabridge.jvm._settings import OUR_JAR

_DESCRIPTION = f"""\
PackageName=wekabridge
Version={__version__}
Title=Fast SMOTE and directed under-sampling
Category=Preprocessing
Author=The wekabridge maintainers
Maintainer=The wekabridge maintainers
License=GPL-3.0-or-later
Description=FastSMOTE, TomekLinks, EditedNeighbours and ClassSubsample. Needs Java 11 or later.
Depends=weka (>=3.8.0)
"""


def write_package(path: PathLike) -> None:
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("Description.props", _DESCRIPTION)
        # This lists the filters in the Explorer's chooser.
        package.writestr(
            "GenericPropertiesCreator.props", "weka.filters.Filter=wekabridge.filters\n"
        )
        package.writestr("wekabridge.jar", OUR_JAR.read_bytes())
