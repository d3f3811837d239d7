# The C and C++ examples, against an installed pcgm. Those whose library is missing are left out.
cmake_minimum_required(VERSION 3.16)
project(pcgm_examples C CXX)

find_package(pcgm REQUIRED)

add_executable(match_meshes_c c/match_meshes.c)
target_link_libraries(match_meshes_c PRIVATE pcgm::pcgm)

add_executable(match_meshes cpp/match_meshes.cpp)
target_link_libraries(match_meshes PRIVATE pcgm::pcgm_static)

foreach(example align_scans track_video)
  add_executable(${example} cpp/${example}.cpp)
  target_link_libraries(${example} PRIVATE pcgm::pcgm)
endforeach()

find_path(EIGEN_INCLUDE Eigen/Core PATH_SUFFIXES eigen3)
if(EIGEN_INCLUDE)
  add_library(with_eigen INTERFACE)
  target_include_directories(with_eigen SYSTEM INTERFACE ${EIGEN_INCLUDE})
  add_executable(eigen_graphs cpp/eigen_graphs.cpp)
  target_link_libraries(eigen_graphs PRIVATE pcgm::pcgm with_eigen)
endif()

# Debian's package of the core module alone has no CMake config.
find_path(OPENCV_INCLUDE opencv2/core.hpp PATH_SUFFIXES opencv4)
find_library(OPENCV_CORE opencv_core)
if(OPENCV_INCLUDE AND OPENCV_CORE)
  add_library(with_opencv INTERFACE)
  target_include_directories(with_opencv SYSTEM INTERFACE ${OPENCV_INCLUDE})
  target_link_libraries(with_opencv INTERFACE ${OPENCV_CORE})
  add_executable(opencv_keypoints cpp/opencv_keypoints.cpp)
  target_link_libraries(opencv_keypoints PRIVATE pcgm::pcgm with_opencv)
endif()
