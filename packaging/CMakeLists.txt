# Installation and the Debian package. Every link is relative, so an installation can be moved.
include(GNUInstallDirs)

if(TARGET collsim-bench)
  install(TARGETS collsim-bench)
endif()
if(TARGET collsim-mpi)
  install(TARGETS collsim-mpi collsim-preload DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(FILES ../sim/native/include/collsim.h TYPE INCLUDE)
  file(RELATIVE_PATH pkgconfig_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
  configure_file(collsim.pc.in collsim.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/collsim.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
if(NOT WITH_SIMULATOR)
  return()
endif()

set(programs ${CMAKE_INSTALL_LIBEXECDIR}/collsim)
set(data ${CMAKE_INSTALL_DATADIR}/collsim)

function(install_link name folder target)
  file(RELATIVE_PATH relative /${folder} /${target})
  file(CREATE_LINK ${relative} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${folder})
endfunction()

install(TARGETS collsim collsim-smpi collsim-flow DESTINATION ${programs})
install_link(collsim ${CMAKE_INSTALL_BINDIR} ${programs}/collsim)
install_link(data ${programs} ${data})

# `data` mirrors the source tree: --load compiles against the headers, and plot runs the scripts.
install(DIRECTORY ../platforms ../examples DESTINATION ${data} USE_SOURCE_PERMISSIONS)
install(DIRECTORY ../algorithms ../sim DESTINATION ${data}
        FILES_MATCHING PATTERN *.h PATTERN *.def)
install(DIRECTORY ../scripts DESTINATION ${data}
        FILES_MATCHING PATTERN *.py PATTERN *.css PATTERN benchmarks EXCLUDE
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME collsim)

add_custom_command(OUTPUT collsim.1 DEPENDS collsim man_page.py VERBATIM
                   COMMAND ${COLLSIM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/man_page.py
                           $<TARGET_FILE:collsim> collsim.1)
add_custom_target(man_page ALL DEPENDS collsim.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/collsim.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "collsim maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the libraries in use do not show: the compiler and SMPI's headers for --load, and plotting.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "gcc, libc6-dev, binutils, libcsv3, libsimgrid-dev, python3-matplotlib")
include(CPack)
