file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(models STATIC ${sources})
target_compile_definitions(models PUBLIC _GNU_SOURCE)
target_link_libraries(models PUBLIC PkgConfig::GLIB PkgConfig::XML PkgConfig::GSL ${CSV_LIBRARY} m)
