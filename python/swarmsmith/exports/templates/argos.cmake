cmake_minimum_required(VERSION 3.21)
project(swarmsmith_argos LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
include(cmake/FindARGoSEpuck.cmake)
if(NOT ARGOS_STATUS STREQUAL "found")
  message(FATAL_ERROR "No ARGoS with argos3-epuck was found (${ARGOS_STATUS}). Set ARGOS_ROOT to their prefix.")
endif()

# Listed by name, because the folder may still hold the sources of an earlier export.
set(sources $compiled)
add_library(swarmsmith_argos SHARED ${sources})
target_include_directories(swarmsmith_argos PRIVATE .)
target_compile_options(swarmsmith_argos PRIVATE -O2 -ffp-contract=off -fno-math-errno)
target_link_libraries(swarmsmith_argos PRIVATE ARGoS::epuck)
set_target_properties(swarmsmith_argos PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_SOURCE_DIR}" SUFFIX .so)
