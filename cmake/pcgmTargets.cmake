# Defines pcgm::pcgm and pcgm::pcgm_static for the files in _pcgm_includedir, _pcgm_libdir and
# _pcgm_bindir, which need _pcgm_system_libraries. Both the build tree and the installed package
# include it.

if(WIN32)
  set(_pcgm_shared pcgm.dll)
  if(MSVC)
    set(_pcgm_link pcgm.dll.lib)
    set(_pcgm_static pcgm.lib)
  else()
    set(_pcgm_link libpcgm.dll.a)
    set(_pcgm_static libpcgm.a)
  endif()
elseif(APPLE)
  set(_pcgm_shared libpcgm.0.dylib)
  set(_pcgm_link libpcgm.dylib)
  set(_pcgm_static libpcgm.a)
else()
  set(_pcgm_shared libpcgm.so.0)
  set(_pcgm_link libpcgm.so)
  set(_pcgm_static libpcgm.a)
endif()

add_library(pcgm::pcgm SHARED IMPORTED ${_pcgm_scope})
if(WIN32)
  set_target_properties(pcgm::pcgm PROPERTIES
    IMPORTED_LOCATION "${_pcgm_bindir}/${_pcgm_shared}"
    IMPORTED_IMPLIB "${_pcgm_libdir}/${_pcgm_link}")
else()
  set_target_properties(pcgm::pcgm PROPERTIES IMPORTED_LOCATION "${_pcgm_libdir}/${_pcgm_shared}")
  if(APPLE)
    set_target_properties(pcgm::pcgm PROPERTIES IMPORTED_SONAME "@rpath/${_pcgm_shared}")
  else()
    set_target_properties(pcgm::pcgm PROPERTIES IMPORTED_SONAME "${_pcgm_shared}")
  endif()
endif()

add_library(pcgm::pcgm_static STATIC IMPORTED ${_pcgm_scope})
set_target_properties(pcgm::pcgm_static PROPERTIES
  IMPORTED_LOCATION "${_pcgm_libdir}/${_pcgm_static}"
  INTERFACE_LINK_LIBRARIES "${_pcgm_system_libraries}")

set_target_properties(pcgm::pcgm pcgm::pcgm_static PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_pcgm_includedir}")
# A project of C alone knows no C++ feature.
get_property(_pcgm_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(CXX IN_LIST _pcgm_languages)
  set_target_properties(pcgm::pcgm pcgm::pcgm_static PROPERTIES
    INTERFACE_COMPILE_FEATURES cxx_std_17)
endif()
