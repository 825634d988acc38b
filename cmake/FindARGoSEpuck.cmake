# Finds ARGoS and the argos3-epuck plugin, which may have a prefix each. It looks under ARGOS_ROOT, a list of prefixes,
# and then under CMAKE_PREFIX_PATH, the prefix of an `argos3` on the PATH, and the system's prefixes.
#
# It never stops the configuration, so that the caller can go on without ARGoS. It sets:
#   ARGOS_STATUS  found, absent, empty-root, incomplete, wrong-epuck, no-lua, no-compile or other-compiler
#   ARGOS_PREFIX  ARGoS's prefix
#   ARGOS_DETAIL  the plugin's prefix if found, and otherwise what is at fault
# and, if found, the target ARGoS::epuck.

macro(give_up status detail)
  set(ARGOS_STATUS ${status})
  set(ARGOS_DETAIL "${detail}")
  return()
endmacro()

function(find_core_under prefix result)
  find_library(core_here argos3core_simulator PATHS "${prefix}" PATH_SUFFIXES lib/argos3 lib64/argos3 argos3
               NO_DEFAULT_PATH NO_CACHE)
  set(${result} "${core_here}" PARENT_SCOPE)
endfunction()

# ARGoS ships an e-puck of its own under the same names, so look for a sensor that only the plugin has.
function(find_plugin_under prefix result)
  set(${result} "" PARENT_SCOPE)
  find_library(plugin_here argos3plugin_simulator_epuck PATHS "${prefix}" PATH_SUFFIXES lib/argos3 lib64/argos3
               NO_DEFAULT_PATH NO_CACHE)
  if(plugin_here AND EXISTS "${prefix}/include/argos3/plugins/robots/e-puck/control_interface/ci_epuck_ground_sensor.h")
    file(STRINGS "${plugin_here}" sensor REGEX "CEPuckGroundRotZOnlySensor" LIMIT_COUNT 1)
    if(sensor)
      set(${result} "${plugin_here}" PARENT_SCOPE)
    endif()
  endif()
endfunction()

cmake_path(CONVERT "$ENV{ARGOS_ROOT}" TO_CMAKE_PATH_LIST named_roots)
set(roots "")
foreach(root ${ARGOS_ROOT} ${named_roots})
  file(REAL_PATH "${root}" root EXPAND_TILDE)
  list(APPEND roots "${root}")
  find_core_under("${root}" core)
  find_plugin_under("${root}" plugin)
  if(NOT core AND NOT plugin)
    give_up(empty-root "${root}") # rather than use another ARGoS than the one that was meant
  elseif(core AND NOT ARGOS_CORE)
    set(ARGOS_CORE "${core}")
  endif()
endforeach()

find_program(ARGOS_PROGRAM argos3 NO_CACHE)
if(ARGOS_PROGRAM)
  file(REAL_PATH "${ARGOS_PROGRAM}" program)
  cmake_path(GET program PARENT_PATH bin)
  cmake_path(GET bin PARENT_PATH program_prefix)
endif()
# This searches only if ARGOS_ROOT had none.
find_library(ARGOS_CORE argos3core_simulator HINTS ${program_prefix} PATH_SUFFIXES lib/argos3 argos3 NO_CACHE)
if(NOT ARGOS_CORE)
  give_up(absent "")
endif()
cmake_path(GET ARGOS_CORE PARENT_PATH ARGOS_LIBRARY_DIR)
file(REAL_PATH "${ARGOS_LIBRARY_DIR}/../.." ARGOS_PREFIX)

set(config "${ARGOS_PREFIX}/include/argos3/core/config.h")
if(NOT EXISTS "${config}")
  give_up(incomplete "${config}")
endif()
set(stock_plugins "")
foreach(name dynamics2d entities genericrobot media)
  find_library(library_${name} argos3plugin_simulator_${name} PATHS "${ARGOS_LIBRARY_DIR}" NO_DEFAULT_PATH NO_CACHE)
  if(NOT library_${name})
    give_up(incomplete "the library argos3plugin_simulator_${name}")
  endif()
  list(APPEND stock_plugins "${library_${name}}")
endforeach()

cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST other_prefixes)
foreach(prefix ${roots} "${ARGOS_PREFIX}" ${CMAKE_PREFIX_PATH} ${other_prefixes} ${CMAKE_SYSTEM_PREFIX_PATH})
  file(REAL_PATH "${prefix}" prefix)
  find_core_under("${prefix}" core)
  # A plugin beside another ARGoS was built for that one.
  if(NOT ARGOS_EPUCK AND (prefix STREQUAL ARGOS_PREFIX OR NOT core))
    find_plugin_under("${prefix}" ARGOS_EPUCK)
    set(epuck_prefix "${prefix}")
  endif()
endforeach()
if(NOT ARGOS_EPUCK)
  give_up(wrong-epuck "")
endif()
# The plugin's headers must hide those of ARGoS's own e-puck.
set(includes "${epuck_prefix}/include" "${ARGOS_PREFIX}/include")

# Its headers include Lua's if it was built with Lua.
file(STRINGS "${config}" with_lua REGEX "^#define ARGOS_WITH_LUA")
if(with_lua)
  find_package(Lua QUIET)
  if(NOT LUA_INCLUDE_DIR)
    give_up(no-lua lua.h)
  endif()
  list(APPEND includes "${LUA_INCLUDE_DIR}")
endif()
list(REMOVE_DUPLICATES includes)

set(probe "${PROJECT_BINARY_DIR}/argos_probe")
file(WRITE "${probe}.cpp" [[
#include <argos3/core/control_interface/ci_controller.h>
#include <argos3/core/simulator/loop_functions.h>
#include <argos3/core/simulator/space/space.h>
#include <argos3/plugins/robots/e-puck/control_interface/ci_epuck_ground_sensor.h>
#include <argos3/plugins/robots/e-puck/simulator/epuck_entity.h>
#include <argos3/plugins/robots/e-puck/simulator/epuck_rab_equipped_entity.h>
#include <argos3/plugins/simulator/media/rab_medium.h>
bool probe() { return argos::CFactory<argos::CLoopFunctions>::Exists(""); }
// This fails if the header is that of ARGoS's own e-puck.
argos::CEpuckRABEquippedEntity& radio(argos::CEPuckEntity& robot) { return robot.GetRABEquippedEntity(); }
]])
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
try_compile(probe_compiles "${probe}" "${probe}.cpp" COPY_FILE "${probe}.a" OUTPUT_VARIABLE probe_output
            CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${includes}")
if(NOT probe_compiles)
  string(REGEX MATCH "[^\n]*error: [^\n]*" first_error "${probe_output}")
  # Not by give_up, since a macro would read the compiler's quotes and backslashes as its own.
  set(ARGOS_STATUS no-compile)
  set(ARGOS_DETAIL "${first_error}")
  return()
endif()

# GCC and Clang give the tables of ARGoS's factories different names, and plugins that register in a
# table of their own are never found.
set(table "^_+ZZN5argos8CFactoryINS_14CLoopFunctionsEE10GetTypeMap")
file(STRINGS "${probe}.a" our_name REGEX "${table}" LIMIT_COUNT 1)
file(STRINGS "${ARGOS_CORE}" their_name REGEX "${table}" LIMIT_COUNT 1)
if(our_name AND their_name AND NOT our_name STREQUAL their_name)
  give_up(other-compiler "")
endif()

set(ARGOS_STATUS found)
set(ARGOS_DETAIL "${epuck_prefix}")
add_library(ARGoS::epuck INTERFACE IMPORTED)
target_include_directories(ARGoS::epuck INTERFACE ${includes})
target_link_libraries(ARGoS::epuck INTERFACE "${ARGOS_CORE}" "${ARGOS_EPUCK}" ${stock_plugins})

if(NOT APPLE)
  # Plugins register themselves when loaded, so keep them all. ARGoS's libraries carry no search path
  # of their own, and only the older kind of run path is passed on to them.
  target_link_options(ARGoS::epuck INTERFACE "LINKER:--no-as-needed,--disable-new-dtags")
endif()
