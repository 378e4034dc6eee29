#pragma once
#include <fmt/format.h>
#include <cstdlib>
#include <map>
#include <string>
inline std::string tr_chain; inline std::map<std::string,std::string> tr_chains; inline int tr_left=getenv("TR")?atoi(getenv("TR")):0;
struct TrScope{std::string old; TrScope(std::string s):old(tr_chain){if(tr_left>0)tr_chain+=" > "+s;} ~TrScope(){tr_chain=old;}};
#define TRS(...) TrScope tr_scope(fmt::format(__VA_ARGS__));
#define TRP(...) if(tr_left>0){--tr_left; fmt::print(stderr,"TR {} => {}\n",tr_chain,fmt::format(__VA_ARGS__));}
#define TRL(f,l) if(tr_left>0){auto n=f.evidence.tests_that_ran(LineSet(l)).size(); if(n*5>sources_.map().header().test_count) TRP("{}:{} x{}",f.path.substr(f.path.rfind('/')+1),l.first,n)}
#define TRF(f) f.path.substr(f.path.rfind('/')+1)
#define TRK(n) fmt::format("{}.{}.{}.{}",int(n.scope),n.file,n.text,int(n.timing))
