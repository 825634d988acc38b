cmake_minimum_required(VERSION 3.21)
project(swarmsmith LANGUAGES CXX)

set(SWARMSMITH_ARGOS AUTO CACHE STRING "AUTO: use ARGoS if it is there. ON: fail without it. OFF: never use it.")
string(TOUPPER "${SWARMSMITH_ARGOS}" argos_wanted)
if(argos_wanted STREQUAL "")
  set(argos_wanted AUTO)
elseif(NOT argos_wanted MATCHES "^(AUTO|ON|OFF|1|0|TRUE|FALSE|YES|NO)$")
  message(FATAL_ERROR "SWARMSMITH_ARGOS must be AUTO, ON or OFF, not '${SWARMSMITH_ARGOS}'.")
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Link-time optimisation would mix the instruction sets.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
# Fused multiply-adds round differently, and not every processor has them.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra)
include_directories(${PROJECT_SOURCE_DIR})

set(PYBIND11_FINDPYTHON ON)
find_package(pybind11 CONFIG REQUIRED)

add_library(mission OBJECT cpp/mission/scene.cpp cpp/mission/draws.cpp cpp/mission/placement.cpp)

pybind11_add_module(_core cpp/bindings/core.cpp cpp/simulator/world.cpp cpp/kernel/dispatch.cpp
                    $<TARGET_OBJECTS:mission>)

function(add_kernel namespace name)
  add_library(kernel_${namespace} OBJECT cpp/kernel/kernel.cpp)
  target_compile_definitions(kernel_${namespace} PRIVATE SWARMSMITH_TARGET=${namespace} SWARMSMITH_TARGET_NAME="${name}")
  target_compile_options(kernel_${namespace} PRIVATE -fvisibility=hidden ${ARGN})
  target_link_libraries(_core PRIVATE $<TARGET_OBJECTS:kernel_${namespace}>)
  add_dependencies(_core kernel_${namespace})
endfunction()

# The order matters. Of an inline function that several objects share, the linker keeps the first
# copy, which must be the one that asks least of the processor.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernel(baseline sse2)
  add_kernel(avx2 avx2 -mavx2)
  add_kernel(avx512 avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_kernel(baseline neon)
else()
  add_kernel(baseline portable)
endif()

install(TARGETS _core DESTINATION swarmsmith)
# What `export` hands on.
install(DIRECTORY argos_loops cmake controllers DESTINATION swarmsmith/sources)
install(DIRECTORY cpp/mission DESTINATION swarmsmith/sources/cpp)

set(ARGOS_STATUS disabled)
if(argos_wanted)
  include(cmake/FindARGoSEpuck.cmake)
endif()
message(STATUS "ARGoS: ${ARGOS_STATUS} ${ARGOS_PREFIX} ${ARGOS_DETAIL}")
file(WRITE ${PROJECT_BINARY_DIR}/argos_status.txt "${ARGOS_STATUS}\n${ARGOS_PREFIX}\n${ARGOS_DETAIL}\n")
install(FILES ${PROJECT_BINARY_DIR}/argos_status.txt DESTINATION swarmsmith)

if(ARGOS_STATUS STREQUAL "found")
  add_library(swarmsmith_argos SHARED controllers/argos/epuck_controller.cpp argos_loops/mission_loops.cpp
              argos_loops/radio_medium.cpp cpp/bindings/experiment.cpp $<TARGET_OBJECTS:mission>)
  target_link_libraries(swarmsmith_argos PRIVATE ARGoS::epuck)
  pybind11_add_module(_argos cpp/bindings/argos.cpp)
  target_link_libraries(_argos PRIVATE swarmsmith_argos)
  cmake_path(GET ARGOS_EPUCK PARENT_PATH epuck_library_dir)
  set_target_properties(swarmsmith_argos PROPERTIES INSTALL_RPATH "${epuck_library_dir};${ARGOS_LIBRARY_DIR}")
  set_target_properties(_argos PROPERTIES INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
  install(TARGETS swarmsmith_argos _argos DESTINATION swarmsmith)
elseif(argos_wanted AND NOT argos_wanted STREQUAL "AUTO")
  message(FATAL_ERROR "SWARMSMITH_ARGOS is ON, but no usable ARGoS with the argos3-epuck plugin was found "
                      "(${ARGOS_STATUS} ${ARGOS_DETAIL}). docs/installing.md has the next step for each cause.")
endif()
