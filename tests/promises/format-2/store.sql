BEGIN TRANSACTION;
CREATE TABLE calls (
    run_id TEXT NOT NULL, seq INTEGER NOT NULL, call_id TEXT, at DOUBLE PRECISION NOT NULL,
    attempt INTEGER NOT NULL, tool TEXT NOT NULL, action TEXT NOT NULL, text TEXT NOT NULL,
    effects TEXT NOT NULL, cause_id TEXT, detail TEXT, seconds DOUBLE PRECISION, tokens BIGINT, timed INTEGER NOT NULL DEFAULT 1, ending TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (run_id, seq)
);
INSERT INTO "calls" VALUES('run-0',1,NULL,1.79852281098199248319e+09,1,'bash','7185d82e7017be4c','python app.py','','ee11b8d419','[false,[[[["python","app.py"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"python app.py",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('run-0',2,NULL,1.79852281098921346668e+09,2,'bash','790f98b33af4e6ef','python3 app.py','[["unknown", "", "python3 app.py", 0, ""]]',NULL,'[true,[[[["python3","app.py"],[],"/srv/shop","",[],[],[],false],"worked",false,false]],{},[],"python3 app.py",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('run-0',3,NULL,1.7985228109916069507e+09,3,'bash','5cf9a3a0df0e3a16','cat a.toml','','bb80977470','[false,[[[["cat","a.toml"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"cat a.toml",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('run-0',4,NULL,1.79852281099388098713e+09,4,'bash','b18119c6649a50cf','cat b.toml','','d6aa5a4cd4','[false,[[[["cat","b.toml"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"cat b.toml",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('run-1',1,NULL,1.79852281101479601855e+09,1,'bash','7185d82e7017be4c','python app.py','','ee11b8d419','[false,[[[["python","app.py"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"python app.py",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('run-1',2,NULL,1.79852281102478218075e+09,2,'bash','790f98b33af4e6ef','python3 app.py','[["unknown", "", "python3 app.py", 0, ""]]',NULL,'[true,[[[["python3","app.py"],[],"/srv/shop","",[],[],[],false],"worked",false,false]],{},[],"python3 app.py",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('run-1',3,NULL,1.79852281102610945702e+09,3,'bash','5cf9a3a0df0e3a16','cat a.toml','','bb80977470','[false,[[[["cat","a.toml"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"cat a.toml",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('run-1',4,NULL,1.79852281102826333045e+09,4,'bash','b18119c6649a50cf','cat b.toml','','d6aa5a4cd4','[false,[[[["cat","b.toml"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"cat b.toml",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('run-2',1,NULL,1.7985228110356934071e+09,1,'bash','7185d82e7017be4c','python app.py','','ee11b8d419','[false,[[[["python","app.py"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"python app.py",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('run-2',2,NULL,1.79852281104118585583e+09,2,'bash','790f98b33af4e6ef','python3 app.py','[["unknown", "", "python3 app.py", 0, ""]]',NULL,'[true,[[[["python3","app.py"],[],"/srv/shop","",[],[],[],false],"worked",false,false]],{},[],"python3 app.py",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('run-2',3,NULL,1.79852281104254984852e+09,3,'bash','5cf9a3a0df0e3a16','cat a.toml','','bb80977470','[false,[[[["cat","a.toml"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"cat a.toml",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('run-2',4,NULL,1.79852281104462146752e+09,4,'bash','b18119c6649a50cf','cat b.toml','','d6aa5a4cd4','[false,[[[["cat","b.toml"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"cat b.toml",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('yaml-0',1,NULL,1.79852281106036663051e+09,1,'bash','925ed41e226dd07f','python3 a.py','','6cc0a2395d','[false,[[[["python3","a.py"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"python3 a.py",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('yaml-0',2,NULL,1.79852281106390070918e+09,2,'bash','f59fafbbcd1cc113','uv run python3 a.py','[["unknown", "", "uv run python3 a.py", 0, ""]]',NULL,'[true,[[[["uv","run","python3","a.py"],[],"/srv/shop","",[],[],[],false],"worked",false,false]],{},[],"uv run python3 a.py",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('httpx-0',1,NULL,1798522811.06858,1,'bash','925ed41e226dd07f','python3 a.py','','751c821460','[false,[[[["python3","a.py"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"python3 a.py",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('httpx-0',2,NULL,1.79852281107255864136e+09,2,'bash','f59fafbbcd1cc113','uv run python3 a.py','[["unknown", "", "uv run python3 a.py", 0, ""]]',NULL,'[true,[[[["uv","run","python3","a.py"],[],"/srv/shop","",[],[],[],false],"worked",false,false]],{},[],"uv run python3 a.py",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('rich-0',1,NULL,1.79852281107612085343e+09,1,'bash','925ed41e226dd07f','python3 a.py','','2f2b3d3416','[false,[[[["python3","a.py"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"python3 a.py",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('rich-0',2,NULL,1.79852281108219242094e+09,2,'bash','f59fafbbcd1cc113','uv run python3 a.py','[["unknown", "", "uv run python3 a.py", 0, ""]]',NULL,'[true,[[[["uv","run","python3","a.py"],[],"/srv/shop","",[],[],[],false],"worked",false,false]],{},[],"uv run python3 a.py",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('stuck',1,NULL,1.79852281143737149243e+09,1,'bash','28acfa2a8ffd2b7e','make release','','4c517d5b16','[false,[[[["make","release"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"make release",null,null,""]',NULL,NULL,0,'');
INSERT INTO "calls" VALUES('stuck',2,NULL,1.79852281144107556346e+09,2,'bash','28acfa2a8ffd2b7e','make release','','4c517d5b16','[false,[[[["make","release"],[],"/srv/shop","",[],[],[],false],"failed",false,false]],{},[],"make release",null,null,""]',NULL,NULL,0,'');
CREATE TABLE causes (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, subject TEXT NOT NULL, scope TEXT NOT NULL,
    need TEXT NOT NULL, grouping_key TEXT NOT NULL, grouping_version INTEGER NOT NULL,
    ignored INTEGER NOT NULL, merged_into TEXT NOT NULL, resolved_after DOUBLE PRECISION
);
INSERT INTO "causes" VALUES('ee11b8d419','missing-command','python','machine','python','missing-command python',3,0,'',NULL);
INSERT INTO "causes" VALUES('bb80977470','missing-path','a.toml','project','a.toml','missing-path shop/a.toml',3,0,'',NULL);
INSERT INTO "causes" VALUES('d6aa5a4cd4','missing-path','b.toml','project','b.toml','missing-path shop/b.toml',3,0,'',NULL);
INSERT INTO "causes" VALUES('6cc0a2395d','missing-module','python yaml','project','yaml','missing-module python yaml',3,0,'',NULL);
INSERT INTO "causes" VALUES('751c821460','missing-module','python httpx','project','httpx','missing-module python httpx',3,0,'',NULL);
INSERT INTO "causes" VALUES('2f2b3d3416','missing-module','python rich','project','rich','missing-module python rich',3,0,'',NULL);
INSERT INTO "causes" VALUES('4c517d5b16','missing-target','make release','project','release','missing-target make release in shop',3,0,'',NULL);
CREATE TABLE chores (name TEXT PRIMARY KEY, at DOUBLE PRECISION NOT NULL);
CREATE TABLE decisions (
    run_id TEXT NOT NULL, number INTEGER NOT NULL, id TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
    seq INTEGER NOT NULL, kind TEXT NOT NULL, action TEXT NOT NULL, would TEXT NOT NULL, call TEXT NOT NULL,
    reason TEXT NOT NULL, memory_id TEXT NOT NULL, cause_id TEXT NOT NULL, score DOUBLE PRECISION,
    PRIMARY KEY (run_id, number)
);
INSERT INTO "decisions" VALUES('stuck',1,'411020',1.79852281144019293789e+09,1,'advised','advise','advise','make release','hotstove: this is likely to fail (411020). This call failed once in this run: `make` has no target or script `release`.
It is worth another try when you change something (an edit, an install or a setting).','67c56fb18e375a38','4c517d5b16',NULL);
INSERT INTO "decisions" VALUES('stuck',2,'411020',1.79852281144537806513e+09,2,'held','deny','deny','make release','hotstove: held (411020). This call failed twice in this run: `make` has no target or script `release`.
The hold lifts when you change something (an edit, an install or a setting).
To retry on purpose: hotstove retry 411020 --why TEXT','67c56fb18e375a38','4c517d5b16',NULL);
CREATE TABLE draft_stamps (skill_id TEXT PRIMARY KEY, stamp TEXT NOT NULL);
INSERT INTO "draft_stamps" VALUES('b010c1ea3e','c2c801562f6d34ef4bedacaf9ff91ae9');
INSERT INTO "draft_stamps" VALUES('ca3961c5a8','661c996942c10ce8b8fee370fc55f23b');
INSERT INTO "draft_stamps" VALUES('cb3d8cf187','14d4628294f29923047ee175890794ca');
INSERT INTO "draft_stamps" VALUES('04645ac75c','00a7f117e9377d1c49861092b43dff1d');
CREATE TABLE exposures (
    skill_id TEXT NOT NULL, run_id TEXT NOT NULL, arm TEXT NOT NULL, followed INTEGER NOT NULL,
    calls_read INTEGER NOT NULL,
    PRIMARY KEY (skill_id, run_id)
);
INSERT INTO "exposures" VALUES('b010c1ea3e','stuck','withheld',0,0);
INSERT INTO "exposures" VALUES('cb3d8cf187','stuck','briefed',0,0);
CREATE TABLE failures (
    run_id TEXT NOT NULL, seq INTEGER NOT NULL, cause_id TEXT NOT NULL, own_cause_id TEXT NOT NULL,
    project TEXT NOT NULL, machine TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, attempt INTEGER NOT NULL,
    tool TEXT NOT NULL, text TEXT NOT NULL, exit_code BIGINT, hidden INTEGER NOT NULL, line TEXT NOT NULL,
    rule TEXT NOT NULL, cost INTEGER NOT NULL, recovered INTEGER NOT NULL, excerpt TEXT NOT NULL,
    reading TEXT NOT NULL, timed INTEGER NOT NULL DEFAULT 1, recovery TEXT NOT NULL DEFAULT '', seconds DOUBLE PRECISION, tokens BIGINT, calls_with_seconds INTEGER NOT NULL DEFAULT 0, calls_with_tokens INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run_id, seq)
);
INSERT INTO "failures" VALUES('run-0',1,'ee11b8d419','ee11b8d419','shop','laptop',1.79852281098199248319e+09,1,'bash','python app.py',127,0,'bash: python: command not found','command not found',1,1,'bash: python: command not found','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('run-0',3,'bb80977470','bb80977470','shop','laptop',1.7985228109916069507e+09,3,'bash','cat a.toml',1,0,'cat: a.toml: No such file or directory','no such file or directory',1,1,'cat: a.toml: No such file or directory','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('run-0',4,'d6aa5a4cd4','d6aa5a4cd4','shop','laptop',1.79852281099388098713e+09,4,'bash','cat b.toml',1,0,'cat: b.toml: No such file or directory','no such file or directory',1,0,'cat: b.toml: No such file or directory','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('run-1',1,'ee11b8d419','ee11b8d419','shop','laptop',1.79852281101479601855e+09,1,'bash','python app.py',127,0,'bash: python: command not found','command not found',1,1,'bash: python: command not found','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('run-1',3,'bb80977470','bb80977470','shop','laptop',1.79852281102610945702e+09,3,'bash','cat a.toml',1,0,'cat: a.toml: No such file or directory','no such file or directory',1,1,'cat: a.toml: No such file or directory','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('run-1',4,'d6aa5a4cd4','d6aa5a4cd4','shop','laptop',1.79852281102826333045e+09,4,'bash','cat b.toml',1,0,'cat: b.toml: No such file or directory','no such file or directory',1,0,'cat: b.toml: No such file or directory','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('run-2',1,'ee11b8d419','ee11b8d419','shop','laptop',1.7985228110356934071e+09,1,'bash','python app.py',127,0,'bash: python: command not found','command not found',1,1,'bash: python: command not found','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('run-2',3,'bb80977470','bb80977470','shop','laptop',1.79852281104254984852e+09,3,'bash','cat a.toml',1,0,'cat: a.toml: No such file or directory','no such file or directory',1,1,'cat: a.toml: No such file or directory','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('run-2',4,'d6aa5a4cd4','d6aa5a4cd4','shop','laptop',1.79852281104462146752e+09,4,'bash','cat b.toml',1,0,'cat: b.toml: No such file or directory','no such file or directory',1,0,'cat: b.toml: No such file or directory','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('yaml-0',1,'6cc0a2395d','6cc0a2395d','shop','laptop',1.79852281106036663051e+09,1,'bash','python3 a.py',1,0,'ModuleNotFoundError: No module named ''yaml''','Python cannot import a module',1,1,'Traceback (most recent call last):
ModuleNotFoundError: No module named ''yaml''','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('httpx-0',1,'751c821460','751c821460','shop','laptop',1798522811.06858,1,'bash','python3 a.py',1,0,'ModuleNotFoundError: No module named ''httpx''','Python cannot import a module',1,1,'Traceback (most recent call last):
ModuleNotFoundError: No module named ''httpx''','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('rich-0',1,'2f2b3d3416','2f2b3d3416','shop','laptop',1.79852281107612085343e+09,1,'bash','python3 a.py',1,0,'ModuleNotFoundError: No module named ''rich''','Python cannot import a module',1,1,'Traceback (most recent call last):
ModuleNotFoundError: No module named ''rich''','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('stuck',1,'4c517d5b16','4c517d5b16','shop','laptop',1.79852281143737149243e+09,1,'bash','make release',2,0,'make: *** No rule to make target ''release''. Stop.','make has no such target',1,0,'make: *** No rule to make target ''release''.  Stop.','',0,'',NULL,NULL,0,0);
INSERT INTO "failures" VALUES('stuck',2,'4c517d5b16','4c517d5b16','shop','laptop',1.79852281144107556346e+09,2,'bash','make release',2,0,'make: *** No rule to make target ''release''. Stop.','make has no such target',1,0,'make: *** No rule to make target ''release''.  Stop.','',0,'',NULL,NULL,0,0);
CREATE TABLE fix_attempts (
    cause_id TEXT NOT NULL, fix_key TEXT NOT NULL, run_id TEXT NOT NULL, project TEXT NOT NULL,
    machine TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, worked INTEGER NOT NULL, tied INTEGER NOT NULL,
    text TEXT NOT NULL, risk TEXT NOT NULL, reason TEXT NOT NULL, failed_call TEXT NOT NULL,
    next_call TEXT NOT NULL, seq INTEGER NOT NULL DEFAULT 0, program TEXT NOT NULL DEFAULT '', detail TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (cause_id, fix_key, run_id)
);
INSERT INTO "fix_attempts" VALUES('ee11b8d419','use python3','run-0','shop','laptop',1.79852281098921346668e+09,1,2,'use `python3` instead of `python`','low','other-program','python app.py','python3 app.py',1,'python','["python app.py", "app.py", ["starts:python3"], ["starts:python"], [], [], false]');
INSERT INTO "fix_attempts" VALUES('ee11b8d419','use python3','run-1','shop','laptop',1.79852281102478218075e+09,1,2,'use `python3` instead of `python`','low','other-program','python app.py','python3 app.py',1,'python','["python app.py", "app.py", ["starts:python3"], ["starts:python"], [], [], false]');
INSERT INTO "fix_attempts" VALUES('ee11b8d419','use python3','run-2','shop','laptop',1.79852281104118585583e+09,1,2,'use `python3` instead of `python`','low','other-program','python app.py','python3 app.py',1,'python','["python app.py", "app.py", ["starts:python3"], ["starts:python"], [], [], false]');
INSERT INTO "fix_attempts" VALUES('6cc0a2395d','through uv run','yaml-0','shop','laptop',1.79852281106390070918e+09,1,2,'use `uv run python3` instead of `python3`','low','other-program','python3 a.py','uv run python3 a.py',1,'','["python3 a.py", "a.py", ["starts:uv run python3"], ["starts:python3"], [], [], false]');
INSERT INTO "fix_attempts" VALUES('751c821460','through uv run','httpx-0','shop','laptop',1.79852281107255864136e+09,1,2,'use `uv run python3` instead of `python3`','low','other-program','python3 a.py','uv run python3 a.py',1,'','["python3 a.py", "a.py", ["starts:uv run python3"], ["starts:python3"], [], [], false]');
INSERT INTO "fix_attempts" VALUES('2f2b3d3416','through uv run','rich-0','shop','laptop',1.79852281108219242094e+09,1,2,'use `uv run python3` instead of `python3`','low','other-program','python3 a.py','uv run python3 a.py',1,'','["python3 a.py", "a.py", ["starts:uv run python3"], ["starts:python3"], [], [], false]');
CREATE TABLE forgotten (id TEXT PRIMARY KEY, at DOUBLE PRECISION NOT NULL);
INSERT INTO "forgotten" VALUES('484c1a4cac24cf00',1.79852281127476167675e+09);
CREATE TABLE former_names (
    name TEXT NOT NULL, machine TEXT NOT NULL, project TEXT NOT NULL,
    PRIMARY KEY (name, machine)
);
INSERT INTO "former_names" VALUES('/srv/shop','laptop','shop');
CREATE TABLE goal_tries (
    run_id TEXT NOT NULL, seq INTEGER NOT NULL, position INTEGER NOT NULL, project TEXT NOT NULL,
    machine TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, goal TEXT NOT NULL, program TEXT NOT NULL,
    worked INTEGER NOT NULL, after_setup INTEGER NOT NULL, after_failures INTEGER NOT NULL,
    cause_id TEXT NOT NULL, way TEXT NOT NULL,
    PRIMARY KEY (run_id, seq, position)
);
INSERT INTO "goal_tries" VALUES('run-0',1,0,'shop','laptop',1.79852281098199248319e+09,'app.py','python',0,0,0,'ee11b8d419','["app.py","python app.py","",["app.py","bare:","in:","starts:python","starts:python app.py"],[],[],[["app.py","",""]],"bash: python: command not found",[]]');
INSERT INTO "goal_tries" VALUES('run-0',2,0,'shop','laptop',1.79852281098921346668e+09,'app.py','python3',1,0,1,'','["app.py","python3 app.py","",["app.py","bare:","in:","starts:python3","starts:python3 app.py"],[],[["ee11b8d419",true,"app.py",["app.py","bare:","in:","starts:python","starts:python app.py"]]],[["app.py","",""]],"",[]]');
INSERT INTO "goal_tries" VALUES('run-0',3,0,'shop','laptop',1.7985228109916069507e+09,'cat','cat',0,0,0,'bb80977470','["cat","cat a.toml","",["a.toml","in:","starts:cat"],[],[],[],"cat: a.toml: No such file or directory",[]]');
INSERT INTO "goal_tries" VALUES('run-0',4,0,'shop','laptop',1.79852281099388098713e+09,'cat','cat',0,0,0,'d6aa5a4cd4','["cat","cat b.toml","",["b.toml","in:","starts:cat"],[],[],[],"cat: b.toml: No such file or directory",[]]');
INSERT INTO "goal_tries" VALUES('run-1',1,0,'shop','laptop',1.79852281101479601855e+09,'app.py','python',0,0,0,'ee11b8d419','["app.py","python app.py","",["app.py","bare:","in:","starts:python","starts:python app.py"],[],[],[["app.py","",""]],"bash: python: command not found",[]]');
INSERT INTO "goal_tries" VALUES('run-1',2,0,'shop','laptop',1.79852281102478218075e+09,'app.py','python3',1,0,1,'','["app.py","python3 app.py","",["app.py","bare:","in:","starts:python3","starts:python3 app.py"],[],[["ee11b8d419",true,"app.py",["app.py","bare:","in:","starts:python","starts:python app.py"]]],[["app.py","",""]],"",[]]');
INSERT INTO "goal_tries" VALUES('run-1',3,0,'shop','laptop',1.79852281102610945702e+09,'cat','cat',0,0,0,'bb80977470','["cat","cat a.toml","",["a.toml","in:","starts:cat"],[],[],[],"cat: a.toml: No such file or directory",[]]');
INSERT INTO "goal_tries" VALUES('run-1',4,0,'shop','laptop',1.79852281102826333045e+09,'cat','cat',0,0,0,'d6aa5a4cd4','["cat","cat b.toml","",["b.toml","in:","starts:cat"],[],[],[],"cat: b.toml: No such file or directory",[]]');
INSERT INTO "goal_tries" VALUES('run-2',1,0,'shop','laptop',1.7985228110356934071e+09,'app.py','python',0,0,0,'ee11b8d419','["app.py","python app.py","",["app.py","bare:","in:","starts:python","starts:python app.py"],[],[],[["app.py","",""]],"bash: python: command not found",[]]');
INSERT INTO "goal_tries" VALUES('run-2',2,0,'shop','laptop',1.79852281104118585583e+09,'app.py','python3',1,0,1,'','["app.py","python3 app.py","",["app.py","bare:","in:","starts:python3","starts:python3 app.py"],[],[["ee11b8d419",true,"app.py",["app.py","bare:","in:","starts:python","starts:python app.py"]]],[["app.py","",""]],"",[]]');
INSERT INTO "goal_tries" VALUES('run-2',3,0,'shop','laptop',1.79852281104254984852e+09,'cat','cat',0,0,0,'bb80977470','["cat","cat a.toml","",["a.toml","in:","starts:cat"],[],[],[],"cat: a.toml: No such file or directory",[]]');
INSERT INTO "goal_tries" VALUES('run-2',4,0,'shop','laptop',1.79852281104462146752e+09,'cat','cat',0,0,0,'d6aa5a4cd4','["cat","cat b.toml","",["b.toml","in:","starts:cat"],[],[],[],"cat: b.toml: No such file or directory",[]]');
INSERT INTO "goal_tries" VALUES('yaml-0',1,0,'shop','laptop',1.79852281106036663051e+09,'a.py','python3',0,0,0,'6cc0a2395d','["a.py","python3 a.py","",["a.py","bare:","in:","starts:python3","starts:python3 a.py"],[],[],[["a.py","",""]],"ModuleNotFoundError: No module named ''yaml''",[]]');
INSERT INTO "goal_tries" VALUES('yaml-0',2,0,'shop','laptop',1.79852281106390070918e+09,'a.py','uv',1,0,1,'','["a.py","uv run python3 a.py","",["a.py","bare:","in:","python3","run","starts:uv","starts:uv run","starts:uv run python3","starts:uv run python3 a.py"],[],[["6cc0a2395d",true,"a.py",["a.py","bare:","in:","starts:python3","starts:python3 a.py"]]],[["a.py","",""]],"",[]]');
INSERT INTO "goal_tries" VALUES('httpx-0',1,0,'shop','laptop',1798522811.06858,'a.py','python3',0,0,0,'751c821460','["a.py","python3 a.py","",["a.py","bare:","in:","starts:python3","starts:python3 a.py"],[],[],[["a.py","",""]],"ModuleNotFoundError: No module named ''httpx''",[]]');
INSERT INTO "goal_tries" VALUES('httpx-0',2,0,'shop','laptop',1.79852281107255864136e+09,'a.py','uv',1,0,1,'','["a.py","uv run python3 a.py","",["a.py","bare:","in:","python3","run","starts:uv","starts:uv run","starts:uv run python3","starts:uv run python3 a.py"],[],[["751c821460",true,"a.py",["a.py","bare:","in:","starts:python3","starts:python3 a.py"]]],[["a.py","",""]],"",[]]');
INSERT INTO "goal_tries" VALUES('rich-0',1,0,'shop','laptop',1.79852281107612085343e+09,'a.py','python3',0,0,0,'2f2b3d3416','["a.py","python3 a.py","",["a.py","bare:","in:","starts:python3","starts:python3 a.py"],[],[],[["a.py","",""]],"ModuleNotFoundError: No module named ''rich''",[]]');
INSERT INTO "goal_tries" VALUES('rich-0',2,0,'shop','laptop',1.79852281108219242094e+09,'a.py','uv',1,0,1,'','["a.py","uv run python3 a.py","",["a.py","bare:","in:","python3","run","starts:uv","starts:uv run","starts:uv run python3","starts:uv run python3 a.py"],[],[["2f2b3d3416",true,"a.py",["a.py","bare:","in:","starts:python3","starts:python3 a.py"]]],[["a.py","",""]],"",[]]');
CREATE TABLE hourly_calls (
    run_id TEXT NOT NULL, hour BIGINT NOT NULL, calls INTEGER NOT NULL, PRIMARY KEY (run_id, hour)
);
INSERT INTO "hourly_calls" VALUES('run-0',-1,4);
INSERT INTO "hourly_calls" VALUES('run-1',-1,4);
INSERT INTO "hourly_calls" VALUES('run-2',-1,4);
INSERT INTO "hourly_calls" VALUES('yaml-0',-1,2);
INSERT INTO "hourly_calls" VALUES('httpx-0',-1,2);
INSERT INTO "hourly_calls" VALUES('rich-0',-1,2);
INSERT INTO "hourly_calls" VALUES('stuck',-1,2);
CREATE TABLE learnt (run_id TEXT PRIMARY KEY, calls INTEGER NOT NULL);
INSERT INTO "learnt" VALUES('run-0',4);
INSERT INTO "learnt" VALUES('run-1',4);
INSERT INTO "learnt" VALUES('run-2',4);
INSERT INTO "learnt" VALUES('yaml-0',2);
INSERT INTO "learnt" VALUES('httpx-0',2);
INSERT INTO "learnt" VALUES('rich-0',2);
CREATE TABLE lesson_history (
    lesson_id TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, decision TEXT NOT NULL, reviewer TEXT NOT NULL,
    PRIMARY KEY (lesson_id, at, decision)
);
INSERT INTO "lesson_history" VALUES('fe3413ea02',1.79852281125304293632e+09,'reject','reviewer');
INSERT INTO "lesson_history" VALUES('a8aa715bc2',1.79852281149487662316e+09,'teach','reviewer');
CREATE TABLE lesson_reviews (
    lesson_id TEXT PRIMARY KEY, status TEXT NOT NULL, version TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
    note TEXT NOT NULL
);
INSERT INTO "lesson_reviews" VALUES('fe3413ea02','rejected','a311f564cb6ce631',1.79852281125296878817e+09,'');
INSERT INTO "lesson_reviews" VALUES('a8aa715bc2','active','3a1c197042396965',1.79852281149480509761e+09,'');
CREATE TABLE memories (
    id TEXT PRIMARY KEY, trigger TEXT NOT NULL, owner TEXT NOT NULL, origin TEXT NOT NULL,
    status TEXT NOT NULL, cause_id TEXT NOT NULL, state_before TEXT NOT NULL, action_tried TEXT NOT NULL,
    predicted TEXT NOT NULL, actual TEXT NOT NULL, inferred_reason TEXT NOT NULL, avoid_rule TEXT NOT NULL,
    retry_condition TEXT NOT NULL, evidence_refs TEXT NOT NULL, run_id TEXT NOT NULL, seq INTEGER NOT NULL,
    attempt INTEGER NOT NULL, at DOUBLE PRECISION NOT NULL, failures INTEGER NOT NULL, runs INTEGER NOT NULL,
    held_runs INTEGER NOT NULL, contradictions INTEGER NOT NULL,
    CHECK (avoid_rule <> '' OR retry_condition <> '')
);
INSERT INTO "memories" VALUES('a055623a32e90ff2','program python','run:run-0','automatic','active','ee11b8d419','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "e52465"}','python app.py','it succeeds','bash: python: command not found','`python` is not installed','','{"kind": "program", "target": "python", "amount": 0}','["run-0#1"]','run-0',1,1,1.79852281098199248319e+09,1,1,0,0);
INSERT INTO "memories" VALUES('564a8102b0702eab','program python','machine:laptop','automatic','active','ee11b8d419','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "despite": [], "output": "e52465", "worked_in": []}','python app.py','it succeeds','bash: python: command not found','`python` is not installed','','{"kind": "program", "target": "python", "amount": 0}','["run-0#1", "run-1#1", "run-2#1"]','run-2',1,1,1.7985228110356934071e+09,3,3,0,0);
INSERT INTO "memories" VALUES('28a126df05348f65','path a.toml','run:run-0','automatic','active','bb80977470','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "001c4d"}','cat a.toml','it succeeds','cat: a.toml: No such file or directory','`a.toml` does not exist','','{"kind": "path-exists", "target": "a.toml", "amount": 0}','["run-0#3"]','run-0',3,3,1.7985228109916069507e+09,1,1,0,0);
INSERT INTO "memories" VALUES('bb46c16c552c979d','path a.toml','project:shop','automatic','active','bb80977470','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "despite": ["cf74ba"], "output": "001c4d", "worked_in": []}','cat a.toml','it succeeds','cat: a.toml: No such file or directory','`a.toml` does not exist','','{"kind": "path-exists", "target": "a.toml", "amount": 0}','["run-0#3", "run-1#3", "run-2#3"]','run-2',3,3,1.79852281104254984852e+09,3,3,0,0);
INSERT INTO "memories" VALUES('0ee289804ab5668e','path b.toml','run:run-0','automatic','active','d6aa5a4cd4','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "def139"}','cat b.toml','it succeeds','cat: b.toml: No such file or directory','`b.toml` does not exist','','{"kind": "path-exists", "target": "b.toml", "amount": 0}','["run-0#4"]','run-0',4,4,1.79852281099388098713e+09,1,1,0,0);
INSERT INTO "memories" VALUES('620c3c20c58c9a22','path b.toml','project:shop','automatic','active','d6aa5a4cd4','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "despite": ["cf74ba"], "output": "def139", "worked_in": []}','cat b.toml','it succeeds','cat: b.toml: No such file or directory','`b.toml` does not exist','','{"kind": "path-exists", "target": "b.toml", "amount": 0}','["run-0#4", "run-1#4", "run-2#4"]','run-2',4,4,1.79852281104462146752e+09,3,3,0,0);
INSERT INTO "memories" VALUES('b764fe0617709e78','program python','run:run-1','automatic','active','ee11b8d419','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "e52465"}','python app.py','it succeeds','bash: python: command not found','`python` is not installed','','{"kind": "program", "target": "python", "amount": 0}','["run-1#1"]','run-1',1,1,1.79852281101479601855e+09,1,1,0,0);
INSERT INTO "memories" VALUES('b4947002fd4bbedf','path a.toml','run:run-1','automatic','active','bb80977470','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "001c4d"}','cat a.toml','it succeeds','cat: a.toml: No such file or directory','`a.toml` does not exist','','{"kind": "path-exists", "target": "a.toml", "amount": 0}','["run-1#3"]','run-1',3,3,1.79852281102610945702e+09,1,1,0,0);
INSERT INTO "memories" VALUES('66aaa6f8c0a9fff5','path b.toml','run:run-1','automatic','active','d6aa5a4cd4','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "def139"}','cat b.toml','it succeeds','cat: b.toml: No such file or directory','`b.toml` does not exist','','{"kind": "path-exists", "target": "b.toml", "amount": 0}','["run-1#4"]','run-1',4,4,1.79852281102826333045e+09,1,1,0,0);
INSERT INTO "memories" VALUES('bbc841bb7d270e56','program python','run:run-2','automatic','active','ee11b8d419','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "e52465"}','python app.py','it succeeds','bash: python: command not found','`python` is not installed','','{"kind": "program", "target": "python", "amount": 0}','["run-2#1"]','run-2',1,1,1.7985228110356934071e+09,1,1,0,0);
INSERT INTO "memories" VALUES('c04261239e6b83b0','path a.toml','run:run-2','automatic','active','bb80977470','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "001c4d"}','cat a.toml','it succeeds','cat: a.toml: No such file or directory','`a.toml` does not exist','','{"kind": "path-exists", "target": "a.toml", "amount": 0}','["run-2#3"]','run-2',3,3,1.79852281104254984852e+09,1,1,0,0);
INSERT INTO "memories" VALUES('edf8f6f1c8cbf24a','path b.toml','run:run-2','automatic','active','d6aa5a4cd4','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "def139"}','cat b.toml','it succeeds','cat: b.toml: No such file or directory','`b.toml` does not exist','','{"kind": "path-exists", "target": "b.toml", "amount": 0}','["run-2#4"]','run-2',4,4,1.79852281104462146752e+09,1,1,0,0);
INSERT INTO "memories" VALUES('80f4372e901aef56','action 925ed41e226dd07f','run:yaml-0','automatic','active','6cc0a2395d','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "13f43d"}','python3 a.py','it succeeds','ModuleNotFoundError: No module named ''yaml''','Python cannot import `yaml`','','{"kind": "installed", "target": "yaml", "amount": 0}','["yaml-0#1"]','yaml-0',1,1,1.79852281106036663051e+09,1,1,0,0);
INSERT INTO "memories" VALUES('3f0e1bc59ee62274','action 925ed41e226dd07f','project:shop','automatic','active','2f2b3d3416','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "despite": [], "output": "7f4738", "worked_in": []}','python3 a.py','it succeeds','ModuleNotFoundError: No module named ''rich''','Python cannot import `rich`','','{"kind": "installed", "target": "rich", "amount": 0}','["rich-0#1"]','rich-0',1,1,1.79852281107612085343e+09,1,1,0,0);
INSERT INTO "memories" VALUES('32d498902df7bdc8','action 925ed41e226dd07f','run:httpx-0','automatic','active','751c821460','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "37930f"}','python3 a.py','it succeeds','ModuleNotFoundError: No module named ''httpx''','Python cannot import `httpx`','','{"kind": "installed", "target": "httpx", "amount": 0}','["httpx-0#1"]','httpx-0',1,1,1798522811.06858,1,1,0,0);
INSERT INTO "memories" VALUES('69cb6db4e233f704','action 925ed41e226dd07f','run:rich-0','automatic','active','2f2b3d3416','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "7f4738"}','python3 a.py','it succeeds','ModuleNotFoundError: No module named ''rich''','Python cannot import `rich`','','{"kind": "installed", "target": "rich", "amount": 0}','["rich-0#1"]','rich-0',1,1,1.79852281107612085343e+09,1,1,0,0);
INSERT INTO "memories" VALUES('67c56fb18e375a38','action 28acfa2a8ffd2b7e','run:stuck','automatic','active','4c517d5b16','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "output": "94e714", "worked_in": []}','make release','it succeeds','make: *** No rule to make target ''release''. Stop.','`make` has no target or script `release`','','{"kind": "changed", "target": "", "amount": 0}','["stuck#1", "stuck#2"]','stuck',2,2,1.79852281144107556346e+09,2,1,0,0);
INSERT INTO "memories" VALUES('097d8565880552bb','action 28acfa2a8ffd2b7e','project:shop','automatic','active','4c517d5b16','{"directory": "/srv/shop", "folder": "shop", "hosts": [""], "extras": {"tool ": "bash"}, "despite": [], "output": "94e714", "worked_in": []}','make release','it succeeds','make: *** No rule to make target ''release''. Stop.','`make` has no target or script `release`','','{"kind": "changed", "target": "", "amount": 0}','["stuck#2"]','stuck',2,2,1.79852281144107556346e+09,2,1,0,0);
INSERT INTO "memories" VALUES('48818c87c5','','project:shop','written','active','','{"repo": ["shop"], "preconditions": ["1.0 is live"], "command": ""}','deploy','2.0 is live','not seen: 2.0 is live','a lock','','{"kind": "statement", "target": "the lock is gone", "amount": 0}','[]','deploy',0,0,1.79852281145769691463e+09,1,1,0,0);
CREATE TABLE mentions (
    run_id TEXT NOT NULL, cause_id TEXT NOT NULL, channel TEXT NOT NULL, seq INTEGER NOT NULL,
    PRIMARY KEY (run_id, cause_id, channel)
);
INSERT INTO "mentions" VALUES('run-1','134bf272ba','lesson',1);
INSERT INTO "mentions" VALUES('run-2','134bf272ba','lesson',1);
INSERT INTO "mentions" VALUES('rich-0','3ee3a5be79','lesson',1);
INSERT INTO "mentions" VALUES('stuck','ee11b8d419','briefing',0);
INSERT INTO "mentions" VALUES('stuck','2f2b3d3416','briefing',0);
INSERT INTO "mentions" VALUES('stuck','751c821460','briefing',0);
INSERT INTO "mentions" VALUES('stuck','6cc0a2395d','briefing',0);
INSERT INTO "mentions" VALUES('stuck','4c517d5b16','check',1);
CREATE TABLE migrations (version INTEGER PRIMARY KEY);
INSERT INTO "migrations" VALUES(1);
INSERT INTO "migrations" VALUES(2);
CREATE TABLE packets (
    run_id TEXT NOT NULL, number INTEGER NOT NULL, kind TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (run_id, number)
);
INSERT INTO "packets" VALUES('deploy',1,'prediction',1.79852281145525288584e+09,'{"run_id": "deploy", "repo": "shop", "action": "deploy", "expected_delta": ["2.0 is live"], "success_criteria": ["it serves 2.0"], "preconditions": ["1.0 is live"], "relevant_beliefs": [], "relevant_failures": [], "conditions_met": [], "command": "", "decision": "proceed", "outcomes": {}, "before": {}, "action_id": "6e8a108afeb162e4"}');
INSERT INTO "packets" VALUES('deploy',2,'observation',1.79852281145651578904e+09,'{"run_id": "deploy", "exit_code": 0, "verdict": "PASS", "actual_delta": [], "evidence_refs": [], "redacted_summary": "no change", "items": [{"expected": "2.0 is live", "actual": "nothing was reported", "met": false, "by": "text"}], "status": "open"}');
INSERT INTO "packets" VALUES('deploy',3,'memory',1.79852281145788741112e+09,'{"id": "48818c87c5", "scope": "project", "origin": "written", "status": "active", "state_before": {"repo": ["shop"], "preconditions": ["1.0 is live"], "command": ""}, "action_tried": "deploy", "predicted": "2.0 is live", "actual": "not seen: 2.0 is live", "inferred_reason": "a lock", "avoid_rule": null, "retry_condition": {"kind": "statement", "target": "the lock is gone", "amount": 0, "text": "it is stated, with evidence, that `the lock is gone`"}, "evidence_refs": [], "failures": 1, "runs": 1}');
CREATE TABLE predictions (
    run_id TEXT PRIMARY KEY, repo TEXT NOT NULL, action TEXT NOT NULL, status TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL
);
INSERT INTO "predictions" VALUES('deploy','shop','deploy','closed',1.79852281145512223241e+09);
CREATE TABLE retries (
    run_id TEXT NOT NULL, hold_id TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, asked_by TEXT NOT NULL,
    why TEXT NOT NULL, times INTEGER NOT NULL, used INTEGER NOT NULL, awaits_command INTEGER NOT NULL,
    PRIMARY KEY (run_id, hold_id, at)
);
INSERT INTO "retries" VALUES('stuck','411020',1.7985228114458978176e+09,'person','flaky',1,0,0);
CREATE TABLE reviews (
    skill_id TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, decision TEXT NOT NULL, note TEXT NOT NULL,
    text TEXT NOT NULL, reviewer TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (skill_id, at, decision)
);
INSERT INTO "reviews" VALUES('cb3d8cf187',1.79852281139046049117e+09,'approve','read it','---
name: use-python3-instead-of-python
description: Use `python3` instead of `python`. Use before you use `python app.py`, or when that fails.
metadata:
  source: hotstove
  cause: ee11b8d419
  status: active
---

# Use `python3` instead of `python`

## Remediation

Use `python3` instead of `python` (worked in 3 runs).

    # failed
    python app.py
    # worked
    python3 app.py

## Error pattern

Quoted from tool output:

    bash: python: command not found

Evidence: 3 failures in 3 runs. See `hotstove lessons 134bf272ba`.
','reviewer');
INSERT INTO "reviews" VALUES('b010c1ea3e',1.79852281141558051108e+09,'trial','','---
name: toml-does-not-exist
description: ''`a.toml` does not exist, in the project shop. Use before you use `cat`, or when that fails.''
metadata:
  source: hotstove
  cause: bb80977470
  status: trial
---

# `a.toml` does not exist

## Remediation

No remedy is known yet. List the nearest folder that exists, or search for the file''s name, before you try another path. Check the working directory: a relative path may be meant from somewhere else.

## Error pattern

Quoted from tool output:

    cat: a.toml: No such file or directory

A call that failed this way:

    cat a.toml

Evidence: 3 failures in 3 runs. See `hotstove causes bb80977470`.
','reviewer');
INSERT INTO "reviews" VALUES('1c167c8bf9',1.79852281149034857752e+09,'approve','','---
name: belief-locks-stop-deploys
description: A belief about the project shop.
metadata:
  source: hotstove
  memory: 48818c87c5
  status: active
---

## Belief

Locks stop deploys.

## Evidence

- Action: `deploy`
- Predicted: `2.0 is live`
- Actual: `not seen: 2.0 is live`
- Reason: `a lock`
','reviewer');
CREATE TABLE runs (
    id TEXT PRIMARY KEY, project TEXT NOT NULL, machine TEXT NOT NULL, root TEXT NOT NULL,
    started_at DOUBLE PRECISION NOT NULL, last_at DOUBLE PRECISION NOT NULL,
    calls INTEGER NOT NULL, failures INTEGER NOT NULL, state TEXT NOT NULL
, characters_told BIGINT NOT NULL DEFAULT 0, hook_seconds DOUBLE PRECISION NOT NULL DEFAULT 0, hook_events INTEGER NOT NULL DEFAULT 0);
INSERT INTO "runs" VALUES('run-0','shop','laptop','/srv/shop',1.79852281098123478893e+09,1.79852281099388098713e+09,4,3,'{"attempt_is_open":false,"attempt":4,"turn":[null,4],"recent_steps":["7185d8ee11","790f98","5cf9a3bb80","b18119d6aa"],"last_failure":["","","missing-path","def139","cb5332"],"streak":[[3,3],[4,4]],"detailed_until":24,"reminders":[],"last_success":{"bash":2},"changed_in":2}',0,0.0,0);
INSERT INTO "runs" VALUES('run-1','shop','laptop','/srv/shop',1.79852281101460504536e+09,1.79852281102826333045e+09,4,3,'{"attempt_is_open":false,"attempt":4,"turn":[null,4],"recent_steps":["7185d8ee11","790f98","5cf9a3bb80","b18119d6aa"],"last_failure":["","","missing-path","def139","cb5332"],"streak":[[3,3],[4,4]],"detailed_until":24,"reminders":[["134bf272ba","ee11b8d419","python","",""]],"last_success":{"bash":2},"changed_in":2}',95,0.0,0);
INSERT INTO "runs" VALUES('run-2','shop','laptop','/srv/shop',1.79852281103551220895e+09,1.79852281104462146752e+09,4,3,'{"attempt_is_open":false,"attempt":4,"turn":[null,4],"recent_steps":["7185d8ee11","790f98","5cf9a3bb80","b18119d6aa"],"last_failure":["","","missing-path","def139","cb5332"],"streak":[[3,3],[4,4]],"detailed_until":24,"reminders":[["134bf272ba","ee11b8d419","python","",""]],"last_success":{"bash":2},"changed_in":2}',102,0.0,0);
INSERT INTO "runs" VALUES('yaml-0','shop','laptop','/srv/shop',1.79852281106027197836e+09,1.79852281106390070918e+09,2,1,'{"attempt_is_open":false,"attempt":2,"turn":[null,2],"recent_steps":["925ed46cc0","f59faf"],"last_failure":["1bf160","","missing-module","31edff",""],"streak":[],"detailed_until":21,"reminders":[["134bf272ba","ee11b8d419","python","",""]],"last_success":{"bash":2},"changed_in":2}',0,0.0,0);
INSERT INTO "runs" VALUES('httpx-0','shop','laptop','/srv/shop',1.7985228110684871673e+09,1.79852281107255864136e+09,2,1,'{"attempt_is_open":false,"attempt":2,"turn":[null,2],"recent_steps":["925ed4751c","f59faf"],"last_failure":["1bf160","","missing-module","a521db",""],"streak":[],"detailed_until":21,"reminders":[["134bf272ba","ee11b8d419","python","",""],["3ee3a5be79","6cc0a2395d","python3","",""]],"last_success":{"bash":2},"changed_in":2}',0,0.0,0);
INSERT INTO "runs" VALUES('rich-0','shop','laptop','/srv/shop',1.79852281107602500918e+09,1.79852281108219242094e+09,2,1,'{"attempt_is_open":false,"attempt":2,"turn":[null,2],"recent_steps":["925ed42f2b","f59faf"],"last_failure":["1bf160","","missing-module","8fedb3",""],"streak":[],"detailed_until":21,"reminders":[["134bf272ba","ee11b8d419","python","",""]],"last_success":{"bash":2},"changed_in":2}',105,0.0,0);
INSERT INTO "runs" VALUES('stuck','shop','laptop','/srv/shop',1.79852281143478393552e+09,1.79852281144107556346e+09,2,2,'{"reminders":[["3ee3a5be79","2f2b3d3416","python3","",""]],"attempt":2,"attempt_is_open":false,"pending":[],"recent_steps":["28acfa4c51","28acfa4c51"],"last_failure":["63b969","","missing-target","94e714","c37bf8"],"streak":[[1,1],[2,2]],"detailed_until":22,"decisions":2,"last_repeat":2,"holds":{"67c56fb18e375a38":[2,0,2,null,["28acfa2a8ffd2b7e"]]},"unscored":[2]}',844,0.0,0);
INSERT INTO "runs" VALUES('deploy','shop','','',1.79852281145184540742e+09,1.79852281145184540742e+09,0,0,'{}',0,0.0,0);
CREATE TABLE sent_runs (
    run_id TEXT NOT NULL, server TEXT NOT NULL, first_call TEXT NOT NULL, calls INTEGER NOT NULL,
    seq INTEGER NOT NULL, decision INTEGER NOT NULL, notes INTEGER NOT NULL, refusal TEXT NOT NULL,
    PRIMARY KEY (run_id, server)
);
CREATE TABLE sign_ins (digest TEXT PRIMARY KEY, token_id TEXT NOT NULL, expires_at DOUBLE PRECISION NOT NULL);
CREATE TABLE skill_causes (skill_id TEXT NOT NULL, cause_id TEXT NOT NULL, PRIMARY KEY (cause_id, skill_id));
INSERT INTO "skill_causes" VALUES('04645ac75c','6cc0a2395d');
INSERT INTO "skill_causes" VALUES('04645ac75c','751c821460');
CREATE TABLE skill_files (
    machine TEXT NOT NULL, path TEXT NOT NULL, skill_id TEXT NOT NULL, role TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (machine, path)
);
INSERT INTO "skill_files" VALUES('laptop 19db2e75','/nowhere/skills/custom/b-toml-does-not-exist/SKILL.md','ca3961c5a8','draft','8edb54243088eb8a');
INSERT INTO "skill_files" VALUES('laptop 19db2e75','/nowhere/skills/custom/use-uv-run-python3-instead-of-python3/SKILL.md','04645ac75c','draft','52bc54f02f90d605');
INSERT INTO "skill_files" VALUES('laptop 19db2e75','/nowhere/.claude/skills/use-python3-instead-of-python/SKILL.md','cb3d8cf187','published','c2d98b17ed22b518');
INSERT INTO "skill_files" VALUES('laptop 19db2e75','/nowhere/.agents/skills/use-python3-instead-of-python/SKILL.md','cb3d8cf187','published','c2d98b17ed22b518');
INSERT INTO "skill_files" VALUES('laptop 19db2e75','/nowhere/.claude/skills/toml-does-not-exist/SKILL.md','b010c1ea3e','planned','');
INSERT INTO "skill_files" VALUES('laptop 19db2e75','/nowhere/.agents/skills/toml-does-not-exist/SKILL.md','b010c1ea3e','planned','');
CREATE TABLE skills (
    id TEXT PRIMARY KEY, cause_id TEXT NOT NULL, name TEXT NOT NULL, status TEXT NOT NULL,
    text TEXT NOT NULL, edited INTEGER NOT NULL, risk TEXT NOT NULL, risk_reason TEXT NOT NULL,
    fix_key TEXT NOT NULL, created_at DOUBLE PRECISION NOT NULL, decided_at DOUBLE PRECISION,
    kind TEXT NOT NULL, project TEXT NOT NULL, remedy TEXT NOT NULL, revises TEXT NOT NULL,
    verdict TEXT NOT NULL, flag TEXT NOT NULL
);
INSERT INTO "skills" VALUES('b010c1ea3e','bb80977470','toml-does-not-exist','trial','---
name: toml-does-not-exist
description: ''`a.toml` does not exist, in the project shop. Use before you use `cat`, or when that fails.''
metadata:
  source: hotstove
  cause: bb80977470
  status: trial
---

# `a.toml` does not exist

## Remediation

No remedy is known yet. List the nearest folder that exists, or search for the file''s name, before you try another path. Check the working directory: a relative path may be meant from somewhere else.

## Error pattern

Quoted from tool output:

    cat: a.toml: No such file or directory

A call that failed this way:

    cat a.toml

Evidence: 3 failures in 3 runs. See `hotstove causes bb80977470`.
',0,'low','only-checks','',1.79852281119838905334e+09,1.79852281141453289987e+09,'skill','','No remedy is known yet. List the nearest folder that exists, or search for the file''s name, before you try another path. Check the working directory: a relative path may be meant from somewhere else.','','','');
INSERT INTO "skills" VALUES('ca3961c5a8','d6aa5a4cd4','b-toml-does-not-exist','draft','---
name: b-toml-does-not-exist
description: ''`b.toml` does not exist, in the project shop. Use before you use `cat`, or when that fails.''
metadata:
  source: hotstove
  cause: d6aa5a4cd4
  status: draft
---

# `b.toml` does not exist

## Remediation

No remedy is known yet. List the nearest folder that exists, or search for the file''s name, before you try another path. Check the working directory: a relative path may be meant from somewhere else.

## Error pattern

Quoted from tool output:

    cat: b.toml: No such file or directory

A call that failed this way:

    cat b.toml

Evidence: 3 failures in 3 runs. See `hotstove causes d6aa5a4cd4`.
',0,'low','only-checks','',1.79852281120893669127e+09,NULL,'skill','','','','','');
INSERT INTO "skills" VALUES('cb3d8cf187','ee11b8d419','use-python3-instead-of-python','active','---
name: use-python3-instead-of-python
description: Use `python3` instead of `python`. Use before you use `python app.py`, or when that fails.
metadata:
  source: hotstove
  cause: ee11b8d419
  status: active
---

# Use `python3` instead of `python`

## Remediation

Use `python3` instead of `python` (worked in 3 runs).

    # failed
    python app.py
    # worked
    python3 app.py

## Error pattern

Quoted from tool output:

    bash: python: command not found

Evidence: 3 failures in 3 runs. See `hotstove lessons 134bf272ba`.
',0,'low','other-program','use python3',1.79852281121207118038e+09,1.79852281138941931721e+09,'skill','','Use `python3` instead of `python` (worked in 3 runs).','','','');
INSERT INTO "skills" VALUES('04645ac75c','2f2b3d3416','use-uv-run-python3-instead-of-python3','draft','---
name: use-uv-run-python3-instead-of-python3
description: Use `uv run python3` instead of `python3`, in the project shop. Use before you use `python3 a.py`, or when that fails.
metadata:
  source: hotstove
  cause: 2f2b3d3416
  status: draft
---

# Use `uv run python3` instead of `python3`

## Remediation

Use `uv run python3` instead of `python3` (worked in 3 runs).

    # failed
    python3 a.py
    # worked
    uv run python3 a.py

## Error pattern

Quoted from tool output:

    ModuleNotFoundError: No module named ''rich''
    ModuleNotFoundError: No module named ''yaml''
    ModuleNotFoundError: No module named ''httpx''

Evidence: 3 failures in 3 runs. See `hotstove lessons 3ee3a5be79`.
',0,'low','other-program','through uv run',1.79852281121832442288e+09,NULL,'skill','','','','','');
INSERT INTO "skills" VALUES('1c167c8bf9','','belief-locks-stop-deploys','active','---
name: belief-locks-stop-deploys
description: A belief about the project shop.
metadata:
  source: hotstove
  memory: 48818c87c5
  status: active
---

## Belief

Locks stop deploys.

## Evidence

- Action: `deploy`
- Predicted: `2.0 is live`
- Actual: `not seen: 2.0 is live`
- Reason: `a lock`
',1,'medium','untested-claim','',1.79852281146701097492e+09,1.7985228114896192551e+09,'belief','shop','Locks stop deploys.','','','');
CREATE TABLE taught_lessons (
    id TEXT NOT NULL, source TEXT NOT NULL, project TEXT NOT NULL, machine TEXT NOT NULL, origin TEXT NOT NULL,
    status TEXT NOT NULL, text TEXT NOT NULL, avoid TEXT NOT NULL, instead TEXT NOT NULL, risk TEXT NOT NULL,
    risk_reason TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, runs TEXT NOT NULL,
    PRIMARY KEY (source, id)
);
INSERT INTO "taught_lessons" VALUES('a8aa715bc2','','shop','','taught','active','This repository uses pnpm.','["npm install"]','pnpm install','low','installs',1.79852281149453020097e+09,'[]');
CREATE TABLE team_copies (
    project TEXT NOT NULL, machine TEXT NOT NULL, server TEXT NOT NULL, version TEXT NOT NULL,
    causes TEXT NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (project, machine)
);
CREATE TABLE team_skills (
    skill_id TEXT PRIMARY KEY, server TEXT NOT NULL, project TEXT NOT NULL, has_file INTEGER NOT NULL
);
CREATE TABLE tokens (
    digest TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, created_at DOUBLE PRECISION NOT NULL,
    created_by TEXT NOT NULL, revoked_at DOUBLE PRECISION
);
CREATE TABLE tool_use (
    run_id TEXT NOT NULL, tool TEXT NOT NULL, calls INTEGER NOT NULL, failures INTEGER NOT NULL,
    PRIMARY KEY (run_id, tool)
);
INSERT INTO "tool_use" VALUES('run-0','bash',4,3);
INSERT INTO "tool_use" VALUES('run-1','bash',4,3);
INSERT INTO "tool_use" VALUES('run-2','bash',4,3);
INSERT INTO "tool_use" VALUES('yaml-0','bash',2,1);
INSERT INTO "tool_use" VALUES('httpx-0','bash',2,1);
INSERT INTO "tool_use" VALUES('rich-0','bash',2,1);
INSERT INTO "tool_use" VALUES('stuck','bash',2,2);
CREATE TABLE transcripts (
    machine TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT NOT NULL,
    PRIMARY KEY (machine, path)
);
INSERT INTO "transcripts" VALUES('laptop','runs.jsonl','1:1');
CREATE INDEX runs_by_project ON runs (project, started_at);
CREATE INDEX runs_by_machine ON runs (machine, started_at);
CREATE UNIQUE INDEX calls_once ON calls (run_id, call_id) WHERE call_id IS NOT NULL;
CREATE INDEX causes_by_merge ON causes (merged_into);
CREATE INDEX memories_by_owner ON memories (owner, trigger);
CREATE INDEX memories_written ON memories (at) WHERE origin <> 'automatic';
CREATE INDEX memories_by_cause ON memories (cause_id, owner, at);
CREATE INDEX decisions_by_id ON decisions (id, at);
CREATE INDEX decisions_by_cause ON decisions (cause_id);
CREATE INDEX decisions_by_time ON decisions (at);
CREATE INDEX skills_by_cause ON skills (cause_id);
CREATE INDEX failures_by_cause ON failures (
    cause_id, at, run_id, project, machine, cost, timed, seconds, tokens, calls_with_seconds, calls_with_tokens
);
CREATE INDEX fix_attempts_by_key ON fix_attempts (fix_key, program, at);
CREATE INDEX fix_attempts_by_cause ON fix_attempts (cause_id, at DESC, run_id, fix_key);
CREATE INDEX fix_attempts_by_run ON fix_attempts (run_id);
CREATE INDEX goal_tries_by_goal ON goal_tries (project, goal, at);
CREATE INDEX goal_tries_by_program ON goal_tries (project, program, at);
CREATE INDEX goal_tries_notable ON goal_tries (project, goal, at) WHERE after_setup + after_failures > 0;
CREATE UNIQUE INDEX tokens_in_use ON tokens (name) WHERE revoked_at IS NULL;
CREATE INDEX runs_by_root ON runs (root);
CREATE INDEX skills_by_name ON skills (name);
CREATE INDEX skill_files_by_skill ON skill_files (skill_id, machine, path);
CREATE INDEX memories_by_run ON memories (run_id);
CREATE INDEX exposures_by_run ON exposures (run_id);
CREATE INDEX mentions_by_cause ON mentions (cause_id);
CREATE INDEX goal_tries_by_cause ON goal_tries (cause_id) WHERE cause_id <> '';
CREATE INDEX failures_of_merged_causes ON failures (own_cause_id) WHERE own_cause_id <> cause_id;
CREATE INDEX skill_causes_by_skill ON skill_causes (skill_id, cause_id)
;
COMMIT;
