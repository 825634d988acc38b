# Finds ARGoS with the argos3-epuck plugin, under ARGOS_ROOT, CMAKE_PREFIX_PATH, the prefix of an
# `argos3` on the PATH, or the system's prefixes.
#
# Sets ARGOS_STATUS to "found", "absent", "wrong-epuck" or "other-compiler", ARGOS_PREFIX, and the target ARGoS::epuck.

find_program(ARGOS_PROGRAM argos3 HINTS ${ARGOS_ROOT} ENV ARGOS_ROOT PATH_SUFFIXES bin NO_CACHE)
set(hints ${ARGOS_ROOT} $ENV{ARGOS_ROOT})
if(ARGOS_PROGRAM)
  file(REAL_PATH "${ARGOS_PROGRAM}" program)
  cmake_path(GET program PARENT_PATH bin)
  list(APPEND hints "${bin}/..")
endif()
find_library(ARGOS_CORE argos3core_simulator HINTS ${hints} PATH_SUFFIXES lib/argos3 argos3 NO_CACHE)

set(ARGOS_STATUS absent)
if(NOT ARGOS_CORE)
  return()
endif()
cmake_path(GET ARGOS_CORE PARENT_PATH ARGOS_LIBRARY_DIR)
file(REAL_PATH "${ARGOS_LIBRARY_DIR}/../.." ARGOS_PREFIX)

# ARGoS ships an e-puck of its own under the same names, so look for a sensor that only the plugin has.
find_path(ARGOS_EPUCK_INCLUDE argos3/plugins/robots/e-puck/control_interface/ci_epuck_ground_sensor.h
          HINTS "${ARGOS_PREFIX}/include" NO_CACHE)
find_library(ARGOS_EPUCK argos3plugin_simulator_epuck
             HINTS "${ARGOS_EPUCK_INCLUDE}/../lib/argos3" "${ARGOS_LIBRARY_DIR}" NO_CACHE)
if(ARGOS_EPUCK)
  file(STRINGS "${ARGOS_EPUCK}" plugin_sensor REGEX "CEPuckGroundRotZOnlySensor" LIMIT_COUNT 1)
endif()
if(NOT ARGOS_EPUCK_INCLUDE OR NOT plugin_sensor)
  set(ARGOS_STATUS wrong-epuck)
  return()
endif()

# GCC and Clang give the tables of ARGoS's factories different names, and plugins that register in a
# table of their own are never found.
set(probe "${PROJECT_BINARY_DIR}/factory_probe")
file(WRITE "${probe}.cpp" "#include <argos3/core/utility/plugins/factory.h>
namespace argos { class CLoopFunctions; }
bool probe() { return argos::CFactory<argos::CLoopFunctions>::Exists(\"\"); }\n")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
try_compile(probe_compiles "${probe}" "${probe}.cpp" COPY_FILE "${probe}.a"
            CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${ARGOS_PREFIX}/include")
set(table "^_+ZZN5argos8CFactoryINS_14CLoopFunctionsEE10GetTypeMap")
if(probe_compiles)
  file(STRINGS "${probe}.a" our_name REGEX "${table}" LIMIT_COUNT 1)
  file(STRINGS "${ARGOS_CORE}" their_name REGEX "${table}" LIMIT_COUNT 1)
endif()
if(our_name AND their_name AND NOT our_name STREQUAL their_name)
  set(ARGOS_STATUS other-compiler)
  return()
endif()

set(ARGOS_STATUS found)
add_library(ARGoS::epuck INTERFACE IMPORTED)
target_include_directories(ARGoS::epuck INTERFACE "${ARGOS_EPUCK_INCLUDE}" "${ARGOS_PREFIX}/include")
target_link_libraries(ARGoS::epuck INTERFACE "${ARGOS_CORE}" "${ARGOS_EPUCK}")
foreach(plugin dynamics2d entities genericrobot media)
  find_library(library_${plugin} argos3plugin_simulator_${plugin} HINTS "${ARGOS_LIBRARY_DIR}" REQUIRED NO_CACHE)
  target_link_libraries(ARGoS::epuck INTERFACE "${library_${plugin}}")
endforeach()

# Its headers include Lua's if it was built with Lua.
file(STRINGS "${ARGOS_PREFIX}/include/argos3/core/config.h" with_lua REGEX "^#define ARGOS_WITH_LUA")
if(with_lua)
  find_package(Lua REQUIRED)
  target_include_directories(ARGoS::epuck INTERFACE "${LUA_INCLUDE_DIR}")
endif()

if(NOT APPLE)
  # Plugins register themselves when loaded, so keep them all. ARGoS's libraries carry no search path
  # of their own, and only the older kind of run path is passed on to them.
  target_link_options(ARGoS::epuck INTERFACE "LINKER:--no-as-needed,--disable-new-dtags")
endif()
