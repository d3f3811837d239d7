# The C example against each library of an installed pcgm, with nothing but a C compiler.
cmake_minimum_required(VERSION 3.16)
project(pcgm_platforms C)

find_package(pcgm REQUIRED)

add_executable(with_shared ../../examples/c/match_meshes.c)
target_link_libraries(with_shared PRIVATE pcgm::pcgm)
add_executable(with_static ../../examples/c/match_meshes.c)
target_link_libraries(with_static PRIVATE pcgm::pcgm_static)

if(WIN32 AND CMAKE_CROSSCOMPILING)
  add_library(bcryptprimitives SHARED bcryptprimitives.c)
  set_target_properties(bcryptprimitives PROPERTIES PREFIX "")
endif()
