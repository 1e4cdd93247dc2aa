package crawltest

var english = locale{
	name: "The Harbor Courier", tag: "en-US", dir: "ltr", zone: "America/New_York",
	day: "January 2, 2006", clock: " at 3:04 PM",
	ago:      [3]string{"%d minutes ago", "%d hours ago", "%d days ago"},
	sections: []string{"Local", "Politics", "Community", "Council", "Business", "Environment"},
	order:    "%s %s %s",
	who: []string{
		"City council", "Planning board", "Mayor", "Residents' group", "County", "Chamber of commerce",
		"State panel", "Budget committee", "Housing trust", "Youth council", "Port authority",
	},
	what: []string{
		"backs new footbridge", "calls for safer school crossings", "delays vote on flood wall", "unveils plan for 200 homes",
		"seeks funds for night buses", "questions cost of ferry terminal", "welcomes return of farmers' market",
		"pushes for longer library hours", "weighs car-free Sundays", "opposes parking fee rise", "proposes arts & crafts center",
		"urges repairs to storm drains", "promises 1,000 street trees", "drops bid for stadium", "reviews bike lane trial",
		"supports walk-in clinic", "revives plan for solar farm",
	},
	where: []string{
		"in Northgate", "in the Old Town", "on the east side", "near the harbor", "in Mill Creek", "at Lighthouse Point", "downtown",
		"in West Bay", "along the river", "in Cannery Row", "near the airport", "in Orchard Hill", "by Union Station",
	},
	prose: []string{
		"The announcement followed a three-hour public meeting at which more than forty residents asked to speak.",
		"Supporters say the change is overdue, and point to a survey in which two in three households were in favor.",
		"Critics want to see the full costs first, and warn that similar projects have run well over budget.",
		"A staff report sets out three options, the cheapest of which could be in place by next fall.",
		"Shop owners nearby have asked for any work to be scheduled outside the busy summer season.",
		"Part of the money would come from a regional grant, which has to be spent within two years.",
		"Written comments will be accepted for the next thirty days, and a final decision is expected after that.",
	},
	desk: "News desk", older: "Older stories", newer: "Newer stories", loadMore: "Load more", readMore: "Read more",
	mostRead: "Most read", related: "Related", allSections: "All sections", about: "About us", archive: "Archive", calendar: "Events",
}

var czech = locale{
	name: "Říční zpravodaj", tag: "cs-CZ", dir: "ltr", zone: "Europe/Prague",
	day: "2. January 2006", clock: ", 15:04",
	months:   []string{"ledna", "února", "března", "dubna", "května", "června", "července", "srpna", "září", "října", "listopadu", "prosince"},
	ago:      [3]string{"před %d minutami", "před %d hodinami", "před %d dny"},
	sections: []string{"Z regionu", "Politika", "Společnost", "Radnice", "Ekonomika", "Příroda"},
	order:    "%s %s %s",
	who:      []string{"Radnice", "Kraj", "Starostka", "Spolek občanů", "Městská rada"},
	what: []string{
		"chystá novou lávku", "žádá bezpečnější přechody", "odkládá stavbu hráze", "plánuje dvě stě bytů",
		"hledá peníze na školku", "odmítá dražší parkování", "slibuje více stromů", "zvažuje pěší zónu",
	},
	where: []string{"u nádraží", "na Starém Městě", "v Zálesí", "na nábřeží", "u přístavu", "na sídlišti", "v centru"},
	prose: []string{
		"Oznámení předcházelo tříhodinové veřejné jednání, na kterém vystoupily desítky obyvatel.",
		"Podle zastánců měla změna přijít už dávno a v anketě ji podpořily dvě třetiny domácností.",
		"Kritici chtějí nejdříve znát celkové náklady, protože podobné projekty se výrazně prodražily.",
		"Připomínky lze posílat třicet dní a konečné rozhodnutí padne až poté.",
	},
	desk: "Redakce", older: "Starší články", newer: "Novější články", loadMore: "Načíst další", readMore: "Celý článek",
	mostRead: "Nejčtenější", related: "Související", allSections: "Rubriky", about: "O nás", archive: "Archiv", calendar: "Kalendář akcí",
}

var german = locale{
	name: "Flusstaler Anzeiger", tag: "de-DE", dir: "ltr", zone: "Europe/Berlin",
	day: "02.01.2006", clock: ", 15:04 Uhr",
	ago:      [3]string{"vor %d Minuten", "vor %d Stunden", "vor %d Tagen"},
	sections: []string{"Lokales", "Politik", "Stadtteile", "Rathaus", "Wirtschaft", "Umwelt"},
	order:    "%s %s %s",
	who:      []string{"Stadtrat", "Landkreis", "Bürgermeisterin", "Bürgerverein", "Bauausschuss"},
	what: []string{
		"plant neue Brücke", "fordert sichere Schulwege", "verschiebt Deichbau", "verspricht mehr Wohnungen",
		"sucht Geld für Nachtbusse", "kritisiert höhere Parkgebühren", "will mehr Bäume", "prüft Radweg",
	},
	where: []string{"am Bahnhof", "in der Altstadt", "im Mühlenviertel", "am Ufer", "am Hafen", "in der Nordstadt", "im Zentrum"},
	prose: []string{
		"Der Ankündigung ging eine dreistündige Sitzung voraus, in der sich Dutzende Anwohner zu Wort meldeten.",
		"Befürworter halten den Schritt für überfällig und verweisen auf eine Umfrage unter den Haushalten.",
		"Kritiker wollen zuerst die Gesamtkosten kennen, denn ähnliche Vorhaben wurden deutlich teurer als geplant.",
		"Stellungnahmen sind dreißig Tage lang möglich, danach soll die Entscheidung fallen.",
	},
	desk: "Redaktion", older: "Ältere Beiträge", newer: "Neuere Beiträge", loadMore: "Mehr laden", readMore: "Weiterlesen",
	mostRead: "Meistgelesen", related: "Mehr zum Thema", allSections: "Ressorts", about: "Über uns", archive: "Archiv", calendar: "Termine",
}

var japanese = locale{
	name: "みなと日報", tag: "ja-JP", dir: "ltr", zone: "Asia/Tokyo",
	day: "2006年1月2日", clock: " 15時04分",
	ago:      [3]string{"%d分前", "%d時間前", "%d日前"},
	sections: []string{"地域", "政治", "暮らし", "市政", "経済", "環境"},
	order:    "%[1]s、%[3]sの%[2]s",
	who:      []string{"市議会", "県", "市長", "住民団体", "商工会議所"},
	what: []string{
		"歩道橋新設を支持", "通学路の安全対策を要望", "堤防工事の延期を提案", "住宅整備計画を発表",
		"深夜バス導入を検討", "駐車料金値上げに反対", "街路樹の植栽を推進", "朝市の再開を歓迎",
	},
	where: []string{"駅前", "旧市街", "北部地区", "川沿い", "港周辺", "東部団地", "中心部"},
	prose: []string{
		"発表に先立って開かれた説明会は三時間に及び、四十人を超える住民が意見を述べた。",
		"賛成する側は、世帯調査で三分の二が支持したことを挙げ、早期の実現を求めている。",
		"一方、同様の事業で予算超過が相次いだとして、総事業費の公表を求める声も根強い。",
		"意見の募集は三十日間行われ、その結果を踏まえて最終的な方針が決まる見通しだ。",
	},
	desk: "編集部", older: "次へ", newer: "前へ", loadMore: "もっと見る", readMore: "続きを読む",
	mostRead: "アクセスランキング", related: "関連記事", allSections: "ジャンル一覧", about: "会社案内", archive: "過去の記事", calendar: "イベント",
}

var arabic = locale{
	name: "صدى الميناء", tag: "ar-EG", dir: "rtl", zone: "Africa/Cairo",
	day: "2 January 2006", clock: " - 15:04",
	months:   []string{"يناير", "فبراير", "مارس", "أبريل", "مايو", "يونيو", "يوليو", "أغسطس", "سبتمبر", "أكتوبر", "نوفمبر", "ديسمبر"},
	ago:      [3]string{"منذ %d دقيقة", "منذ %d ساعة", "منذ %d أيام"},
	sections: []string{"محليات", "سياسة", "مجتمع", "البلدية", "اقتصاد", "بيئة"},
	order:    "%s %s %s",
	who:      []string{"مجلس المدينة", "المحافظ", "رئيس الحي", "اتحاد السكان", "مجلس التخطيط"},
	what: []string{
		"يدعم إنشاء جسر جديد", "يطالب بمعابر آمنة", "يؤجل بناء السد", "يعلن خطة للإسكان",
		"يبحث تشغيل حافلات ليلية", "يرفض رفع رسوم الانتظار", "يعد بزراعة الأشجار", "يرحب بعودة السوق",
	},
	where: []string{"قرب المحطة", "في البلدة القديمة", "في الحي الشمالي", "على ضفة النهر", "قرب الميناء", "في الضاحية الشرقية", "وسط المدينة"},
	prose: []string{
		"جاء الإعلان بعد اجتماع عام استمر ثلاث ساعات وتحدث فيه عشرات السكان.",
		"ويرى المؤيدون أن الخطوة تأخرت كثيرا، مشيرين إلى استطلاع أيدها فيه ثلثا الأسر.",
		"ويطالب المنتقدون بمعرفة التكلفة الكاملة أولا، لأن مشروعات مماثلة تجاوزت ميزانياتها.",
		"ويستمر تلقي الملاحظات ثلاثين يوما، على أن يصدر القرار النهائي بعد ذلك.",
	},
	desk: "قسم الأخبار", older: "التالي", newer: "السابق", loadMore: "عرض المزيد", readMore: "اقرأ المزيد",
	mostRead: "الأكثر قراءة", related: "أخبار ذات صلة", allSections: "الأقسام", about: "من نحن", archive: "الأرشيف", calendar: "الفعاليات",
}
