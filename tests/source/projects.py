"""Toy projects that may require libpng, each with its flags and whether configuring needs it.

None stands for an answer that only a build could give.
"""

import json

PNG = "find_package(PNG REQUIRED)"
IF_PNG = f"if(WITH_PNG)\n{PNG}\nendif()"
ON, OFF = 'option(WITH_PNG "" ON)', 'option(WITH_PNG "" OFF)'
FATAL = 'message(FATAL_ERROR "no")'
MODULES = "list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)"
DEPENDENT = 'include(CMakeDependentOption)\ncmake_dependent_option(WITH_PNG "" ON "{}" OFF)'
FETCH = "include(FetchContent)\nFetchContent_Declare(png SOURCE_DIR ${{CMAKE_SOURCE_DIR}}/own {})"
OWN = {"own/CMakeLists.txt": ""}
PRESETS = {
    "CMakePresets.json": json.dumps(
        {
            "version": 3,
            "configurePresets": [
                {"name": "lean", "cacheVariables": {"WITH_PNG": False}},
                {"name": "full", "cacheVariables": {"WITH_PNG": {"value": "ON"}}},
                {"name": "site", "cacheVariables": {"WITH_PNG": "$env{PNG}"}},
                {"name": "conda", "inherits": ["lean", "full"]},
            ],
        }
    )
}


def cmake(is_required, *lines, flags="", files=()):
    top = ("cmake_minimum_required(VERSION 3.18)", "project(beam NONE)", *lines, "")
    return {"CMakeLists.txt": "\n".join(top), **dict(files)}, f"cmake -B b {flags} .", is_required


CMAKE = {
    "a module on the path": cmake(
        True, MODULES, "include(Deps)", files={"cmake/Deps.cmake": PNG, "tests/Deps.cmake": ""}
    ),
    "its namesake elsewhere": cmake(
        False, MODULES, "include(Deps)", files={"cmake/Deps.cmake": "", "tests/Deps.cmake": PNG}
    ),
    "the project's folder, from below": cmake(
        True,
        "add_subdirectory(src)",
        files={"src/CMakeLists.txt": "include(${PROJECT_SOURCE_DIR}/D.cmake)", "D.cmake": PNG},
    ),
    "and not the current one": cmake(
        False,
        "add_subdirectory(src)",
        files={
            "src/CMakeLists.txt": "include(${beam_SOURCE_DIR}/D.cmake)",
            "D.cmake": "",
            "src/D.cmake": PNG,
        },
    ),
    "a path in a variable": cmake(
        True,
        "set(D ${CMAKE_CURRENT_LIST_DIR}/x)",
        "include(${D}/D.cmake)",
        files={"x/D.cmake": PNG},
    ),
    "a preset turns it off": cmake(False, ON, IF_PNG, flags="--preset conda", files=PRESETS),
    "a preset turns it on": cmake(True, OFF, IF_PNG, flags="--preset=full", files=PRESETS),
    "a flag outranks a preset": cmake(
        True, ON, IF_PNG, flags="-DWITH_PNG=1 --preset lean", files=PRESETS
    ),
    "a preset asks the environment": cmake(None, OFF, IF_PNG, flags="--preset site", files=PRESETS),
    "a file named like a preset": cmake(
        None, OFF, IF_PNG, flags="-DCMAKE_PROJECT_INCLUDE=full", files=PRESETS
    ),
    "a flag for another option": cmake(True, ON, IF_PNG, flags="-DWITH_GIF=OFF"),
    "an argument with no name": cmake(True, PNG, flags="=x"),
    "an initial cache": cmake(None, ON, IF_PNG, flags="-C init.cmake"),
    "fetched in its place": cmake(False, FETCH.format("OVERRIDE_FIND_PACKAGE"), PNG, files=OWN),
    "only declared": cmake(True, FETCH.format(""), PNG, files=OWN),
    "a Find module that builds it": cmake(
        False, MODULES, PNG, files={"cmake/FindPNG.cmake": "add_subdirectory(own)", **OWN}
    ),
    "a copy in the source": cmake(
        False, "set(PNG_DIR ${CMAKE_SOURCE_DIR}/own)", PNG, files={"own/PNGConfig.cmake": ""}
    ),
    "an error if not found": cmake(
        True, "find_package(PNG)", "if(NOT PNG_FOUND)", FATAL, "endif()"
    ),
    "in the else": cmake(True, "find_package(PNG)", "if(PNG_FOUND)", "else()", FATAL, "endif()"),
    "only with an option": cmake(
        False, OFF, "find_package(PNG)", "if(WITH_PNG AND NOT PNG_FOUND)", FATAL, "endif()"
    ),
    "only without either": cmake(
        None,
        "find_package(PNG)",
        "find_package(Threads)",
        "if(NOT PNG_FOUND AND NOT Threads_FOUND)",
        FATAL,
        "endif()",
    ),
    "after a fallback": cmake(
        False,
        "find_package(PNG)",
        "if(NOT PNG_FOUND)",
        "set(PNG_FOUND 1)",
        "endif()",
        "if(NOT PNG_FOUND)",
        FATAL,
        "endif()",
    ),
    "an error if found": cmake(False, "find_package(PNG)", "if(PNG_FOUND)", FATAL, "endif()"),
    "in a macro": cmake(True, "macro(deps)", PNG, "endmacro()", "deps()"),
    "a macro's arguments": cmake(
        True, "macro(need n)", "find_package(${n} ${ARGN})", "endmacro()", "need(PNG REQUIRED)"
    ),
    "a function's": cmake(
        True, "function(need n)", "find_package(${n} REQUIRED)", "endfunction()", "need(PNG)"
    ),
    "a function that returns first": cmake(
        False,
        "function(f wanted)",
        "if(NOT wanted)",
        "return()",
        "endif()",
        PNG,
        "endfunction()",
        "f(OFF)",
    ),
    "a function sets its caller's": cmake(
        False, ON, "function(f)", "set(WITH_PNG OFF PARENT_SCOPE)", "endfunction()", "f()", IF_PNG
    ),
    "or only its own": cmake(
        False, OFF, "function(f)", "set(WITH_PNG ON)", "endfunction()", "f()", IF_PNG
    ),
    "find_package is replaced": cmake(False, "macro(find_package)", "endmacro()", PNG),
    "in a loop": cmake(True, "foreach(p PNG)", "find_package(${p} REQUIRED)", "endforeach()"),
    "over a list": cmake(
        True,
        "set(L Git)",
        "list(APPEND L PNG)",
        "foreach(p IN LISTS L)",
        "find_package(${p} REQUIRED)",
        "endforeach()",
    ),
    "that has lost it": cmake(
        False,
        "set(L PNG)",
        "list(REMOVE_ITEM L PNG)",
        "foreach(p ${L})",
        "find_package(${p} REQUIRED)",
        "endforeach()",
    ),
    "that has it under an option": cmake(
        False,
        OFF,
        "if(WITH_PNG)",
        "set(L PNG)",
        "endif()",
        "foreach(p ${L})",
        "find_package(${p} REQUIRED)",
        "endforeach()",
    ),
    "after a break": cmake(
        False, "foreach(p Git PNG)", "find_package(${p} REQUIRED)", "break()", "endforeach()"
    ),
    "a dependent option": cmake(True, DEPENDENT.format("UNIX;NOT APPLE"), IF_PNG),
    "that is forced off": cmake(False, DEPENDENT.format("WIN32"), IF_PNG, flags="-DWITH_PNG=ON"),
    "that is passed as off": cmake(False, DEPENDENT.format("UNIX"), IF_PNG, flags="-DWITH_PNG=0"),
    "a default that follows another": cmake(
        False, 'option(ALL "" ON)', 'option(WITH_PNG "" ${ALL})', IF_PNG, flags="-DALL=OFF"
    ),
    "a default for each system": cmake(True, "if(WIN32)", OFF, "else()", ON, "endif()", IF_PNG),
    "only as the top project": cmake(
        True, "if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)", PNG, "endif()"
    ),
    "only as a part of another": cmake(
        False, "if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_LIST_DIR)", PNG, "endif()"
    ),
    "brackets": cmake(True, ON, "if((WITH_PNG) AND NOT (WIN32 OR APPLE))", PNG, "endif()"),
}

DEPENDENCY = "dependency('libpng')"
BY_OPTION = "dependency('libpng', required: get_option('png'))"
OPTIONS = """option('png', type: 'feature')
option('use', type: 'boolean')
option('codec', type: 'combo', choices: ['own', 'png'], value: 'own')"""
TRIED = "png = dependency('libpng', required: false)"


def meson(is_required, *lines, flags="", defaults="[]", files=()):
    top = "\n".join((f"project('beam', default_options: {defaults})", *lines, ""))
    texts = {"meson.build": top, "meson_options.txt": OPTIONS, **dict(files)}
    return texts, f"meson setup b {flags}", is_required


PROVIDER = "project('own')\nmeson.override_dependency('libpng', declare_dependency())"
MESON = {
    "the arm that is taken": meson(True, f"a = get_option('use') ? {DEPENDENCY} : []"),
    "the other arm": meson(
        False, f"a = get_option('use') ? {DEPENDENCY} : []", flags="-Duse=false"
    ),
    "after and": meson(False, f"a = false and {DEPENDENCY}.found()"),
    "default_options": meson(
        False, "if get_option('use')", DEPENDENCY, "endif", defaults="['use=false']"
    ),
    "as a dictionary": meson(True, BY_OPTION, defaults="{'png': 'enabled'}"),
    "a subproject": meson(False, DEPENDENCY, files={"subprojects/libpng/meson.build": PROVIDER}),
    "a wrap that provides it": meson(
        False,
        DEPENDENCY,
        files={
            "subprojects/own/meson.build": PROVIDER,
            "subprojects/own.wrap": "[wrap-file]\n[provide]\ndependency_names = libpng",
        },
    ),
    "in a string": meson(False, f"message('''use {DEPENDENCY} there''')"),
    "after another system's end": meson(
        True, "if host_machine.system() == 'windows'", "subdir_done()", "endif", DEPENDENCY
    ),
    "after this one's": meson(
        False, "if host_machine.system() in ['linux']", "subdir_done()", "endif", DEPENDENCY
    ),
    "an option in a variable": meson(
        True, "o = get_option('png')", "dependency('libpng', required: o)", flags="-Dpng=enabled"
    ),
    "a variable that changes": meson(
        False,
        "o = true",
        "if get_option('use')",
        "o = false",
        "endif",
        "dependency('libpng', required: o)",
    ),
    "auto features": meson(True, BY_OPTION, flags="--auto-features=enabled"),
    "in two words": meson(True, BY_OPTION, flags="--auto-features enabled"),
    "not with an underscore": meson(False, BY_OPTION, flags="--auto_features=enabled"),
    "but not this one": meson(False, BY_OPTION, flags="-Dauto_features=enabled -Dpng=disabled"),
    "a choice": meson(
        True, "if get_option('codec') == 'png'", DEPENDENCY, "endif", flags="-Dcodec=png"
    ),
    "another choice": meson(False, "if get_option('codec') != 'own'", DEPENDENCY, "endif"),
    "a choice that was not read": meson(
        None, "if get_option('codec') != 'own'", DEPENDENCY, "endif", flags="-Dcodec=$(./probe)"
    ),
    "a loop": meson(True, "foreach name : ['png']", "dependency('lib' + name)", "endforeach"),
    "that skips it": meson(
        False, "foreach name : ['libpng']", "continue", "dependency(name)", "endforeach"
    ),
    "an error if not found": meson(True, TRIED, "if not png.found()", "error('no')", "endif"),
    "after a fallback": meson(
        False,
        TRIED,
        "if not png.found()",
        "png = declare_dependency()",
        "endif",
        "assert(png.found())",
    ),
    "keywords from elsewhere": meson(False, "dependency('libpng', kwargs: {'required': false})"),
    "a native file": meson(
        None, "if get_option('use')", DEPENDENCY, "endif", flags="--native-file n.ini"
    ),
}

CHECK = "AC_CHECK_LIB([png], [png_free], [], [AC_MSG_ERROR([no])])"
WITH = "AC_ARG_WITH([png], [help])"
IF_YES = f'AS_IF([test "x$with_png" = xyes], [{CHECK}])'
SEARCH = "AC_SEARCH_LIBS([{}], [{}], [], [AC_MSG_ERROR([no])])"


def autoconf(is_required, *lines, flags=""):
    text = "\n".join(("AC_INIT([beam], [1])", "AC_PROG_CC", *lines, "AC_OUTPUT", ""))
    return {"configure.ac": text}, f"./configure {flags}", is_required


AUTOCONF = {
    "under an option that is passed": autoconf(True, WITH, IF_YES, flags="--with-png"),
    "that is not passed": autoconf(False, WITH, IF_YES),
    "that follows another": autoconf(True, WITH, IF_YES, flags="--with-png --without-gif"),
    "under its last spelling": autoconf(
        False,
        "AC_ARG_WITH([lib-png], [help])",
        f'AS_IF([test "x$with_lib_png" = xyes], [{CHECK}])',
        flags="--with-lib_png --without-lib-png",
    ),
    "a cache is no file of settings": autoconf(
        True, WITH, 'if test "$with_png" != no; then', CHECK, "fi", flags="-C"
    ),
    "that is given a path": autoconf(False, WITH, IF_YES, flags="--with-png=/opt"),
    "that is overruled": autoconf(False, WITH, "with_png=no", IF_YES, flags="--with-png"),
    "unless it is off": autoconf(True, WITH, 'if test "$with_png" != no; then', CHECK, "fi"),
    "and it is": autoconf(
        False, WITH, 'if test "$with_png" != no; then', CHECK, "fi", flags="--without-png"
    ),
    "off by default": autoconf(
        False,
        "AC_ARG_WITH([png], [], [], [with_png=no])",
        f'AS_IF([test "$with_png" = no], [:], [{CHECK}])',
    ),
    "in a variable of its own": autoconf(
        True,
        "AC_ARG_ENABLE([a-b], [], [want=$enableval], [want=no])",
        "if test x$want = xno; then :",
        "else",
        CHECK,
        "fi",
        flags="--enable-a_b",
    ),
    "in a case": autoconf(False, "case $host in", f"odd) {CHECK} ;;", "esac"),
    "a search": autoconf(True, SEARCH.format("png_free", "png")),
    "among several": autoconf(False, SEARCH.format("cos", "png m")),
    "for what the C library has": autoconf(False, SEARCH.format("iconv", "iconv")),
    "a second compiler that is only tried": autoconf(
        False, "AC_ARG_ENABLE([f], [])", 'if test "$enable_f" != no; then', "AC_PROG_FC", "fi"
    ),
}

ALL = {
    f"{tool}: {name}": case
    for tool, table in {"cmake": CMAKE, "meson": MESON, "autoconf": AUTOCONF}.items()
    for name, case in table.items()
}
