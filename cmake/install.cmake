# `cmake --install` and, with `cpack`, a Debian package.
include(GNUInstallDirs)

set(manual_page ${CMAKE_BINARY_DIR}/banyan.1.gz)
add_custom_command(
  OUTPUT ${manual_page}
  COMMAND banyan reference --man > banyan.1
  COMMAND gzip --force --no-name --best banyan.1
  DEPENDS banyan)
add_custom_target(banyan_manual ALL DEPENDS ${manual_page})

set(completions ${CMAKE_SOURCE_DIR}/packaging/completions)
install(TARGETS banyan)
install(FILES ${manual_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completions}/banyan.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME banyan)
install(FILES ${completions}/banyan.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _banyan)
install(FILES ${completions}/banyan.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES packaging/apparmor/banyan DESTINATION ${CMAKE_INSTALL_DATADIR}/banyan/apparmor)
install(FILES README.md CONTRIBUTING.md LICENSE TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs TYPE DOC)

# The licences of what the binary embeds: the page's from its bundler, the others from the packages that it was built with.
set(licences ${CMAKE_INSTALL_DOCDIR}/licences)
install(FILES ${CMAKE_BINARY_DIR}/page/licences.txt DESTINATION ${licences} RENAME page)
install(FILES web/node_modules/@fontsource-variable/inter/LICENSE DESTINATION ${licences} RENAME inter)
string(REGEX MATCH "^[0-9]+" compiler_version ${CMAKE_CXX_COMPILER_VERSION})
# What RE2 and OpenSSL bring along from Debian 13 on.
string(REGEX MATCHALL "absl|zstd" brought_along "${RE2_LIBRARIES};${CRYPTO_LIBRARIES}")
list(REMOVE_DUPLICATES brought_along)
foreach(package ${brought_along} boost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR} sqlite3 sqlitecpp re2 fmt edit tinfo bsd md tomlplusplus yaml-cpp utfcpp xxhash ssl deflate
        zlib1g dtl cmark-gfm stdc++-${compiler_version})
  string(REPLACE tinfo ncurses package ${package})
  string(REPLACE libzlib zlib debian_name lib${package}-dev)
  file(REAL_PATH /usr/share/doc/${debian_name}/copyright notice)
  if(EXISTS ${notice})
    install(FILES ${notice} DESTINATION ${licences} RENAME ${package})
  else()
    install(CODE "message(WARNING \"${notice} is missing. Add the licence of ${package} before you pass this on.\")")
  endif()
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Banyan authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "host for coding agents that work across several repositories")
set(CPACK_PACKAGE_DESCRIPTION
    "Banyan gives a coding agent a fixed scope that the kernel enforces, fast search
over all roots, undo across repositories, and parallel directions that merge
back all-or-nothing.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git (>= 1:2.38), universal-ctags, curl (>= 7.83), ca-certificates")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_SOURCE_DIR}/packaging/debian/postinst ${CMAKE_SOURCE_DIR}/packaging/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS xdg-utils)
include(CPack)
